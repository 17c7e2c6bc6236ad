//! A formula in TeX, as MathML for a page and as plain text for a terminal.

use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::event::{Content, EnvironmentFlow, Event, Grouping, ScriptType, Visual};
use pulldown_latex::{Parser, Storage, push_mathml};
use regex::{Captures, Regex};
use std::sync::LazyLock;

const MAX_BYTES: usize = 10_000;
/// The parser's name for a space that must be kept.
const KEPT_SPACE: &str = "&nbsp;";
const MAX_DEPTH: usize = 64;
/// Each plain character is followed by its raised or lowered form.
const SUPERSCRIPTS: &str = "0⁰1¹2²3³4⁴5⁵6⁶7⁷8⁸9⁹+⁺−⁻-⁻nⁿiⁱ′′∘°";
const SUBSCRIPTS: &str = "0₀1₁2₂3₃4₄5₅6₆7₇8₈9₉+₊−₋-₋iᵢjⱼkₖmₘnₙ";
/// The commands for text that the parser knows by other names, or not at all.
static TEXT_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(mbox|hbox|textnormal|emph|textsc|ensuremath)\b|\\(?:label\{[^}]*\}|nonumber\b|notag\b)").expect("a valid pattern")
});

/// The error says what is not understood.
pub fn as_mathml(tex: &str, is_displayed: bool) -> Result<String, String> {
    with_events(tex, |events| {
        let display_mode = if is_displayed { DisplayMode::Block } else { DisplayMode::Inline };
        let config = RenderConfig { display_mode, ..RenderConfig::default() };
        let mut mathml = String::new();
        let with_real_space = |event| match event {
            Event::Content(Content::Text(KEPT_SPACE)) => Event::Content(Content::Text("\u{A0}")),
            other => other,
        };
        let events = events.into_iter().map(with_real_space).map(Ok::<_, std::fmt::Error>);
        push_mathml(&mut mathml, events, config).map_err(|error| error.to_string())?;
        Ok(mathml)
    })
}

/// As in `1 ≤ aᵢ ≤ 10⁹`. A formula that is not understood stays in TeX.
pub fn as_text(tex: &str) -> String {
    let text = with_events(tex, |events| Ok(Writer { events: events.into_iter() }.row(0)));
    match text {
        Ok(text) => text.split_whitespace().collect::<Vec<_>>().join(" ").replace(", ;", ";"),
        Err(_) => format!("${tex}$"),
    }
}

fn with_events(
    tex: &str,
    write: impl FnOnce(Vec<Event>) -> Result<String, String>,
) -> Result<String, String> {
    if tex.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    if tex.contains(|character: char| character.is_control() && !character.is_ascii_whitespace()) {
        return Err("it has a control character".into());
    }
    let known_name = |found: &Captures| match found.get(1).map(|name| name.as_str()) {
        None | Some("ensuremath") => "",
        Some(_) => "\\text",
    };
    let tex = TEXT_COMMAND.replace_all(tex, known_name);
    let storage = Storage::new();
    let events: Result<Vec<Event>, _> = Parser::new(&tex, &storage).collect();
    let events = events.map_err(|error| {
        let text = error.to_string();
        text.lines().next().unwrap_or_default().trim_start_matches("parsing error: ").to_owned()
    })?;
    // The MathML writer escapes text, but passes on an operator's name as it is.
    let is_markup = |event: &Event| matches!(event, Event::Content(Content::Function(name) | Content::Number(name)) if name.contains(['<', '&']));
    if events.iter().any(is_markup) {
        return Err("an operator's name has < or & in it".into());
    }
    write(events)
}

/// The events come in prefix order: a fraction or a script is followed by its parts.
struct Writer<'a> {
    events: std::vec::IntoIter<Event<'a>>,
}

impl Writer<'_> {
    /// To the end of the group that is open.
    fn row(&mut self, depth: usize) -> String {
        let mut text = String::new();
        while let Some(piece) = self.element(depth) {
            // A sign has no operand before it, and so needs no room.
            let follows_operand = text.ends_with(|last: char| !" ([{⟨⌊⌈".contains(last));
            let is_sign = matches!(&*piece, " − " | " + " | " ± ") && !follows_operand;
            text += if is_sign { piece.trim() } else { &piece };
        }
        text
    }

    /// `None` at the end of a group.
    fn element(&mut self, depth: usize) -> Option<String> {
        if depth > MAX_DEPTH {
            return None;
        }
        let event = self.events.next()?;
        let mut part = || self.element(depth + 1).unwrap_or_default().trim().to_owned();
        Some(match event {
            Event::End => return None,
            Event::Content(content) => symbol(content),
            Event::Visual(Visual::SquareRoot) => format!("√{}", bracketed(part())),
            Event::Visual(Visual::Root) => {
                let radicand = bracketed(part());
                format!("{}√{radicand}", script(&part(), '^', SUPERSCRIPTS))
            }
            Event::Visual(Visual::Fraction(Some(rule))) if rule.value == 0.0 => {
                format!("{} choose {}", part(), part())
            }
            Event::Visual(Visual::Fraction(_)) => {
                format!("{}/{}", bracketed(part()), bracketed(part()))
            }
            Event::Visual(Visual::Negation) => match &*part() {
                "=" => " ≠ ".into(),
                "∈" => " ∉ ".into(),
                relation => format!(" not {relation} "),
            },
            Event::Script { ty, .. } => {
                let mut text = part();
                let is_operator = text.ends_with(['∑', '∏', '∫'])
                    || text.chars().filter(char::is_ascii_alphabetic).count() > 2;
                if ty != ScriptType::Superscript {
                    text += &script(&part(), '_', SUBSCRIPTS);
                }
                if ty != ScriptType::Subscript {
                    text += &script(&part(), '^', SUPERSCRIPTS);
                }
                if is_operator { text + " " } else { text }
            }
            Event::Begin(Grouping::LeftRight(left, right)) => {
                let inner = self.row(depth + 1);
                left.into_iter().chain(inner.trim().chars()).chain(right).collect()
            }
            Event::Begin(Grouping::Cases { .. }) => format!("{{ {} }}", self.row(depth + 1)),
            Event::Begin(_) => self.row(depth + 1),
            Event::EnvironmentFlow(EnvironmentFlow::NewLine { .. }) => "; ".into(),
            Event::Space { width: Some(width), .. } if width.value < 0.0 => String::new(),
            Event::EnvironmentFlow(_) | Event::Space { .. } => " ".into(),
            Event::StateChange(_) => String::new(),
        })
    }
}

fn symbol(content: Content) -> String {
    match content {
        Content::Text(KEPT_SPACE) => " ".into(),
        Content::Text(text) | Content::Number(text) => text.into(),
        Content::Function(name) => format!(" {name} "),
        Content::BinaryOp { content, .. } => format!(" {content} "),
        Content::Relation { content, .. } => {
            format!(" {} ", String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])))
        }
        Content::Punctuation(mark @ (',' | ';')) => format!("{mark} "),
        Content::Ordinary { content, .. }
        | Content::LargeOp { content, .. }
        | Content::Delimiter { content, .. }
        | Content::Punctuation(content) => content.into(),
    }
}

fn bracketed(text: String) -> String {
    let is_one_term = text.chars().count() == 1 || text.chars().all(char::is_numeric);
    if is_one_term { text } else { format!("({text})") }
}

/// In raised or lowered characters if `forms` has them all, and otherwise after `mark`.
fn script(text: &str, mark: char, forms: &str) -> String {
    let text = text.replace(' ', "");
    let forms: Vec<char> = forms.chars().collect();
    let form = |plain: char| Some(forms.chunks(2).find(|pair| pair[0] == plain)?[1]);
    let small: Option<String> = text.chars().map(form).collect();
    small.unwrap_or_else(|| format!("{mark}{}", bracketed(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_formulas_as_people_write_them() {
        for (tex, text) in [
            (r"1 \le a_i \leq 10^9", "1 ≤ aᵢ ≤ 10⁹"),
            (r"-10^{18} < x_{n+1} \ne y_b", "−10¹⁸ < xₙ₊₁ ≠ y_b"),
            (r"\left\lfloor \frac{n + 1}{2} \right\rfloor", "⌊(n + 1)/2⌋"),
            (r"2 \cdot 100\,000", "2 ⋅ 100 000"),
            (r"\sqrt{n}, 2^{a b}", "√n, 2^(ab)"),
            (r"\unheardof x", r"$\unheardof x$"),
        ] {
            assert_eq!(as_text(tex), text);
        }
    }

    #[test]
    fn no_markup_gets_through_a_formula() {
        assert!(as_mathml(r"\operatorname{<b>}", false).is_err());
        assert!(as_mathml("\\text{\x1b[2J}", false).is_err());
        for tex in [r"\text{<b>}", r"a<b>c", r"\mathrm{<b>}", r"\texttt{<b>}"] {
            assert!(!as_mathml(tex, false).unwrap_or_default().contains("<b"), "{tex}");
        }
    }
}
