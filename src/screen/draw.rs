//! Lays the board out. All text comes as a report's lines, so it is already safe to show.

use super::board::{Board, CaseForm, Entry, TaskPane};
use super::keys::Task;
use crate::model::CaseResult;
use crate::report::{Line, Tone, View, failure, run};
use crate::text::time;
use anstyle::Effects;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;
use ratatui::widgets::{Block, Paragraph};
use std::path::Path;

const COMPILER_LINES: usize = 500;
/// The cells of a case's row that are not its name.
const CASE_ROW_EXTRA: usize = 14;
const COMMANDS: &str = "r rerun,d debug,a add,e edit,o accept,t stress,c copy,s submit,q quit";
const MOVES: &str = "←→ problem,↑↓ case,PgUp/PgDn scroll";
const FORM_KEYS: &str = "Ctrl-S save,Tab other box,Esc cancel";
const SELECTED: Tone = Tone::Painted(anstyle::Style::new().invert());

pub fn draw(frame: &mut Frame, board: &mut Board) {
    let row = Constraint::Length(1);
    let rows = Layout::vertical([row, row, row, Constraint::Fill(1), row, row]);
    let [tabs_row, heading_row, summary_row, body, notice_row, keys_row] = rows.areas(frame.area());
    put(frame, tabs_row, [tabs(board, tabs_row.width.into())]);
    if let Some(entry) = board.entry() {
        put(frame, heading_row, [heading(entry, board.is_debug)]);
        put(frame, summary_row, [summary(entry)]);
    }
    let (mut hint, mut keys) = (key_list(MOVES), key_list(COMMANDS));
    if let Some(form) = &board.form {
        draw_form(frame, body, form);
        hint = Line::new(Tone::Faint, "with no answer, the output is shown but not checked");
        keys = key_list(FORM_KEYS);
    } else {
        let pane = draw_cases(frame, body, board);
        let lines_below = draw_pane(frame, pane, board);
        if board.task.is_some() {
            hint = key_list(if board.has_running_task() {
                "Esc stop"
            } else {
                "Esc back,↑↓ scroll"
            });
        }
        if lines_below > 0 {
            hint = hint.with(Tone::Caution, format!("{lines_below} more below"));
        }
    }
    put(frame, notice_row, [board.notice.clone().unwrap_or(hint)]);
    put(frame, keys_row, [keys]);
}

fn put(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = Line>) {
    let styled = |line: Line| -> ratatui::text::Line {
        let line = line.clipped(area.width.into());
        line.spans()
            .iter()
            .map(|(tone, text)| Span::styled(text.clone(), style_of(*tone)))
            .collect()
    };
    let shown: Vec<_> = lines.into_iter().take(area.height.into()).map(styled).collect();
    frame.render_widget(Paragraph::new(shown), area);
}

fn style_of(tone: Tone) -> Style {
    let colour = |colour| match colour {
        anstyle::Color::Ansi(basic) => Color::Indexed(anstyle::Ansi256Color::from_ansi(basic).0),
        anstyle::Color::Ansi256(numbered) => Color::Indexed(numbered.0),
        anstyle::Color::Rgb(mixed) => Color::Rgb(mixed.0, mixed.1, mixed.2),
    };
    let wanted = tone.style();
    let mut style = Style::new();
    style.fg = wanted.get_fg_color().map(colour);
    style.bg = wanted.get_bg_color().map(colour);
    for (effect, modifier) in [
        (Effects::BOLD, Modifier::BOLD),
        (Effects::DIMMED, Modifier::DIM),
        (Effects::INVERT, Modifier::REVERSED),
        (Effects::UNDERLINE, Modifier::UNDERLINED),
    ] {
        if wanted.get_effects().contains(effect) {
            style = style.add_modifier(modifier);
        }
    }
    style
}

/// `list` has commas between its items, each of which is a key and what it does.
fn key_list(list: &str) -> Line {
    let items = list.split(',').filter_map(|item| item.split_once(' '));
    items.fold(Line::default(), |line, (key, action)| {
        line.with(Tone::Strong, key).with(Tone::Faint, format!(" {action}  "))
    })
}

/// The first tabs make way where the selected one would be off the screen.
fn tabs(board: &Board, width: usize) -> Line {
    let tab = |(index, entry): (usize, &Entry)| {
        let name = short_name(entry, &board.entries);
        let name = match index == board.selected {
            true => Line::new(SELECTED, format!("[{name}]")),
            false => Line::new(Tone::Plain, format!(" {name} ")),
        };
        let (tone, mark) = match (&entry.step, &entry.outcome) {
            (Some(_), _) => (Tone::Faint, "…"),
            (None, None) => (Tone::Faint, "-"),
            (None, Some(Err(_))) => (Tone::Caution, "!"),
            (None, Some(Ok(tested))) => (Tone::of(tested.run.verdict), tested.run.verdict.code()),
        };
        name.with(tone, format!(" {mark:<3} "))
    };
    let tabs: Vec<Line> = board.entries.iter().enumerate().map(tab).collect();
    let fits = |first: &usize| {
        tabs[*first..=board.selected].iter().map(Line::width).sum::<usize>() + 2 <= width
    };
    let first = (0..board.selected).find(fits).unwrap_or(board.selected);
    let start = Line::new(Tone::Faint, if first > 0 { "…" } else { "" });
    tabs.into_iter().skip(first).fold(start, Line::join)
}

/// A problem's letter: the folder of a solution that is alone there, and otherwise its file.
fn short_name(entry: &Entry, all: &[Entry]) -> String {
    let Some(path) = entry.solution.path() else { return entry.solution.label() };
    let folders = all.iter().filter_map(|other| other.solution.path()).map(Path::parent);
    let is_alone = folders.filter(|folder| *folder == path.parent()).count() == 1;
    let folder = path.parent().and_then(Path::file_name).filter(|_| is_alone);
    folder.or(path.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}

fn heading(entry: &Entry, is_debug: bool) -> Line {
    let rules = entry.tested().map_or(String::new(), |tested| format!(" · {}", tested.heading));
    Line::new(Tone::Strong, entry.solution.label())
        .with(Tone::Caution, if is_debug { " (debug build)" } else { "" })
        .with(Tone::Faint, rules)
}

fn summary(entry: &Entry) -> Line {
    match &entry.step {
        Some(step) => Line::new(Tone::Faint, format!("{step}…")),
        None => entry.tested().map(|tested| run::summary(&tested.run)).unwrap_or_default(),
    }
}

/// Returns the room that is left.
fn draw_cases(frame: &mut Frame, area: Rect, board: &Board) -> Rect {
    let Some(entry) = board.entry().filter(|_| board.task.is_none()) else { return area };
    let cases = entry.tested().map_or(&[][..], |tested| &tested.run.cases);
    if cases.is_empty() {
        return area;
    }
    let names: Vec<String> = cases.iter().map(|case| case.name.clone()).collect();
    let name_width = run::name_width(&names).min(usize::from(area.width) / 6);
    let row = |(index, case): (usize, &CaseResult)| {
        let (mark, tone) =
            if index == entry.selected_case { ("›", SELECTED) } else { (" ", Tone::Plain) };
        Line::new(Tone::Plain, mark)
            .with(Tone::of(case.verdict), format!("{:<3} ", case.verdict))
            .join(Line::new(tone, &case.name).clipped(name_width).padded(name_width))
            .with(Tone::Faint, format!("{:>8}", time(case.cpu_ms)))
    };
    let list_width = Constraint::Length((name_width + CASE_ROW_EXTRA) as u16);
    let [list, rest] = Layout::horizontal([list_width, Constraint::Fill(1)]).areas(area);
    let first = (entry.selected_case + 1).saturating_sub(list.height.into());
    put(frame, list, cases.iter().enumerate().skip(first).map(row));
    rest
}

/// Returns the number of lines that are below the screen.
fn draw_pane(frame: &mut Frame, area: Rect, board: &mut Board) -> usize {
    let view = View::new(area.width.into(), board.is_side_by_side);
    let lines = match (&board.task, board.entry()) {
        (Some(pane), _) => task_lines(pane),
        (None, Some(entry)) => detail_lines(entry, view),
        (None, None) => welcome(board.address.as_deref()),
    };
    let lines: Vec<Line> =
        lines.into_iter().flat_map(|line| line.wrapped(area.width.into())).collect();
    board.page = area.height.into();
    let most = lines.len().saturating_sub(board.page);
    board.scroll = board.scroll.min(most);
    put(frame, area, lines.into_iter().skip(board.scroll));
    most - board.scroll
}

fn welcome(address: Option<&str>) -> Vec<Line> {
    let text = match address {
        Some(address) => format!(
            "Listening on {address}.\nOn a problem's or contest's page, click Competitive Companion."
        ),
        None => "There is no solution here yet. One that you save will appear.".into(),
    };
    Line::each("  ", Tone::Plain, &text)
}

fn task_lines(pane: &TaskPane) -> Vec<Line> {
    let name = match pane.task {
        Task::Stress => "stress test",
        Task::Copy => "copy the bundle",
        Task::Submit => "submit",
    };
    let (tone, state) = match pane.has_succeeded {
        None => (Tone::Faint, "running…"),
        Some(true) => (Tone::Good, "done"),
        Some(false) => (Tone::Bad, "did not pass"),
    };
    let title =
        Line::new(Tone::Faint, "── ").with(Tone::Strong, format!("{name}: ")).with(tone, state);
    std::iter::once(title).chain(pane.lines.iter().cloned()).collect()
}

fn detail_lines(entry: &Entry, view: View) -> Vec<Line> {
    let tested = match &entry.outcome {
        None => return Vec::new(),
        Some(Err(cause)) => return failure::message(cause, Tone::Caution, COMPILER_LINES),
        Some(Ok(tested)) => tested,
    };
    let mut lines = match entry.case() {
        Some(case) => failure::draw_with(
            &without_needless_path(case),
            view,
            failure::Detail { has_whole_stderr: false, has_advice: true },
        ),
        None => {
            let text = tested.run.message.as_deref().unwrap_or_default();
            failure::message(text, Tone::Plain, COMPILER_LINES)
        }
    };
    for warning in tested.warnings.iter().chain(&tested.run.warnings) {
        lines.extend(Line::each("  ", Tone::Caution, warning));
    }
    lines
}

/// Every output is saved here, but one that is on show in full needs no pointer to its file.
fn without_needless_path(case: &CaseResult) -> CaseResult {
    let mut case = case.clone();
    if let Some(evidence) = &mut case.evidence
        && let Some(output) = &evidence.output
        && output.lines.len() as u64 == output.total_lines
        && output.lines.iter().all(|line| !line.cut_after)
    {
        evidence.output_path = None;
    }
    case
}

fn draw_form(frame: &mut Frame, area: Rect, form: &CaseForm) {
    let halves: [Rect; 2] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
    for (index, title) in [" input ", " answer "].into_iter().enumerate() {
        let has_focus = index == form.focus;
        let border = style_of(if has_focus { Tone::Strong } else { Tone::Faint });
        let block = Block::bordered().title(title).border_style(border);
        let inside = block.inner(halves[index]);
        let text_box = &form.boxes[index];
        let (row, left) = text_box.cursor();
        let column = Line::new(Tone::Plain, left).width();
        let rows_above = (row + 1).saturating_sub(inside.height.max(1).into());
        let columns_left = (column + 1).saturating_sub(inside.width.max(1).into());
        let text = text_box.shown();
        let lines = text.split('\n').skip(rows_above).take(inside.height.into());
        let lines: Vec<_> = lines.map(|line| Line::new(Tone::Plain, line).render(false)).collect();
        let paragraph = Paragraph::new(lines.join("\n")).scroll((0, columns_left as u16));
        frame.render_widget(paragraph.block(block), halves[index]);
        if has_focus {
            let (across, down) = ((column - columns_left) as u16, (row - rows_above) as u16);
            frame.set_cursor_position((inside.x + across, inside.y + down));
        }
    }
}
