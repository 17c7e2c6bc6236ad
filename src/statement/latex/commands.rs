//! What each LaTeX command outside a formula means.

use super::source::Source;
use super::{NO_BREAK_SPACE, Reader, TIME_LIMIT, paragraph_break, text};
use crate::statement::document::{Node, Picture, Role};
use unicode_normalization::UnicodeNormalization;

const SYMBOLS: [(&str, &str); 40] = [
    ("ldots", "…"),
    ("dots", "…"),
    ("textellipsis", "…"),
    ("textbackslash", "\\"),
    ("textasciitilde", "~"),
    ("textasciicircum", "^"),
    ("textunderscore", "_"),
    ("textless", "<"),
    ("textgreater", ">"),
    ("textbar", "|"),
    ("textquotesingle", "'"),
    ("textquotedbl", "\""),
    ("textdegree", "°"),
    ("textendash", "–"),
    ("textemdash", "—"),
    ("textvisiblespace", "␣"),
    ("textbullet", "•"),
    ("texttimes", "×"),
    ("copyright", "©"),
    ("textcopyright", "©"),
    ("textregistered", "®"),
    ("texttrademark", "™"),
    ("euro", "€"),
    ("pounds", "£"),
    ("S", "§"),
    ("ss", "ß"),
    ("o", "ø"),
    ("O", "Ø"),
    ("aa", "å"),
    ("AA", "Å"),
    ("ae", "æ"),
    ("l", "ł"),
    ("L", "Ł"),
    ("i", "i"),
    ("LaTeX", "LaTeX"),
    ("TeX", "TeX"),
    ("quad", " "),
    ("qquad", " "),
    ("hfill", " "),
    ("space", " "),
];
/// Each with its combining character.
const ACCENTS: [(&str, char); 13] = [
    ("`", '\u{300}'),
    ("'", '\u{301}'),
    ("^", '\u{302}'),
    ("~", '\u{303}'),
    ("=", '\u{304}'),
    ("u", '\u{306}'),
    (".", '\u{307}'),
    ("\"", '\u{308}'),
    ("r", '\u{30A}'),
    ("H", '\u{30B}'),
    ("v", '\u{30C}'),
    ("c", '\u{327}'),
    ("k", '\u{328}'),
];
/// These only adjust the printed page, or have no visible effect. Each string has the commands
/// with one more argument than the last.
const LAYOUT: [&str; 3] = [
    "noindent indent centering center raggedright raggedleft smallskip medskip bigskip vfill newpage clearpage \
     pagebreak nopagebreak tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalfont \
     rm sf sc rmfamily sffamily scshape protect relax xspace leavevmode hline toprule midrule bottomrule \
     nextsample maketitle sloppy itemsep textwidth linewidth - / @ !",
    "vspace hspace color cline cmidrule phantom usepackage documentclass pagestyle thispagestyle graphicspath \
     usetikzlibrary enlargethispage rowcolor cellcolor selectlanguage",
    "setlength addtolength setcounter rule",
];
/// These show their last argument as it is. Each string has the commands with one more before that.
const WRAPPERS: [&str; 3] = [
    "text textrm textsf textsc textnormal textup mbox hbox fbox makebox framebox subfloat",
    "textcolor colorbox scalebox raisebox parbox rotatebox",
    "resizebox multirow",
];
/// Polygon's commands for headings.
const HEADINGS: [(&str, &str); 7] = [
    ("InputFile", "Input"),
    ("OutputFile", "Output"),
    ("Interaction", "Interaction"),
    ("Scoring", "Scoring"),
    ("Note", "Note"),
    ("Notes", "Notes"),
    ("Explanation", "Explanation"),
];
/// The width of the text on a printed page, in each unit.
const PAGE_WIDTHS: [(&str, f64); 8] = [
    ("\\textwidth", 1.0),
    ("\\linewidth", 1.0),
    ("\\columnwidth", 1.0),
    ("cm", 16.0),
    ("mm", 160.0),
    ("in", 6.3),
    ("pt", 455.0),
    ("px", 605.0),
];

impl Reader<'_> {
    pub(super) fn command(&mut self, name: &str, source: &mut Source) -> Vec<Node> {
        if name == "verb" {
            source.eat("*");
            let delimiter = source.take().map(String::from).unwrap_or_default();
            return vec![Node::Code(source.verbatim_until(&delimiter))];
        }
        if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            source.eat("*");
            source.skip_spaces();
        }
        if let Some(nodes) = self.listed_command(name, source) {
            return nodes;
        }
        match name {
            "begin" => self.environment(&source.argument(), source),
            "(" => self.formula(&source.until(&["\\)"]).0, false),
            "[" => self.formula(&source.until(&["\\]"]).0, true),
            "ensuremath" => self.formula(&source.argument(), false),
            "\\" | "newline" | "linebreak" => {
                source.eat("*");
                source.option();
                vec![Node::LineBreak]
            }
            "par" => vec![paragraph_break()],
            "hrule" | "hrulefill" => vec![Node::Rule],
            "," | ";" | ":" => text(NO_BREAK_SPACE),
            " " | "\n" => text(" "),
            "%" | "$" | "&" | "#" | "_" | "{" | "}" => text(name),
            "newcommand" | "renewcommand" | "providecommand" | "def" => {
                self.macros.define(source);
                Vec::new()
            }
            "constant" => {
                let value = self.constant(&source.argument());
                self.nodes(&value)
            }
            "timelimit" => text(self.constant(TIME_LIMIT)),
            "input" | "include" => self.input(source),
            "includegraphics" => {
                let width = source.option().and_then(|options| width_in(&options));
                vec![Node::Picture(Picture {
                    source: source.argument().trim().into(),
                    width,
                    ..Picture::default()
                })]
            }
            "illustration" => {
                source.option();
                let width = source.argument().trim().parse().ok();
                let picture = Picture {
                    source: source.argument().trim().into(),
                    width,
                    ..Picture::default()
                };
                let caption = self.styled(Role::Caption, &source.argument());
                vec![Node::Element(Role::Centred, [vec![Node::Picture(picture)], caption].concat())]
            }
            "caption" => {
                source.option();
                self.figure_count += 1;
                let caption = format!("Figure {}: {}", self.figure_count, source.argument());
                self.styled(Role::Caption, &caption)
            }
            "label" => {
                self.labels.insert(source.argument(), self.figure_count);
                Vec::new()
            }
            "ref" | "autoref" | "cref" | "Cref" => match self.labels.get(&source.argument()) {
                Some(number) if name == "ref" => text(number.to_string()),
                Some(number) => text(format!("Figure {number}")),
                None => self.leave_out("a reference to an unknown label"),
            },
            "url" | "href" => {
                source.eat("{");
                let target = source.verbatim_until("}");
                let label =
                    if name == "url" { text(&target) } else { self.nodes(&source.argument()) };
                vec![Node::Element(Role::Link(target), label)]
            }
            "footnote" => self.nodes(&format!(" ({})", source.argument())),
            "epigraph" => {
                let quotation = format!("{}\n\n--- {}", source.argument(), source.argument());
                self.styled(Role::Quotation, &quotation)
            }
            "remainingsamples" | "Example" | "Examples" => vec![Node::Samples],
            _ => self.leave_out(&format!("\\{name}")),
        }
    }

    /// The commands that a table describes.
    fn listed_command(&mut self, name: &str, source: &mut Source) -> Option<Vec<Node>> {
        let place_in =
            |lists: &[&str]| lists.iter().position(|list| list.split(' ').any(|own| own == name));
        let mut skip_arguments = |count: usize| {
            for _ in 0..count {
                source.option();
                source.argument();
            }
        };
        if let Some(count) = place_in(&LAYOUT) {
            skip_arguments(count);
            return Some(Vec::new());
        }
        if let Some(count) = place_in(&WRAPPERS) {
            skip_arguments(count);
            while source.option().is_some() {}
            return Some(self.nodes(&source.argument()));
        }
        if let Some(role) = role_of_command(name) {
            source.option();
            return Some(self.styled(role, &source.argument()));
        }
        if let Some(role) = role_of_switch(name) {
            return Some(self.styled(role, &source.until(&[]).0));
        }
        if let Some((_, mark)) = ACCENTS.iter().find(|(own, _)| *own == name) {
            return Some(match source.argument().trim_start_matches('\\') {
                "" => text(name),
                letter => text(letter.chars().chain([*mark]).nfc().collect::<String>()),
            });
        }
        if let Some((_, heading)) = HEADINGS.iter().find(|(own, _)| *own == name) {
            return Some(vec![Node::heading(2, heading)]);
        }
        SYMBOLS.iter().find(|(own, _)| *own == name).map(|(_, symbol)| text(*symbol))
    }

    fn input(&mut self, source: &mut Source) -> Vec<Node> {
        let name = source.argument();
        let Some(contents) = (self.read_file)(name.trim()) else {
            return self.leave_out(&format!("{name}, which cannot be read,"));
        };
        if self.macros.spend(contents.len()) {
            source.put_back(&contents);
        }
        Vec::new()
    }
}

fn role_of_command(name: &str) -> Option<Role> {
    Some(match name {
        "problemname" | "title" => Role::Heading(1),
        "section" => Role::Heading(2),
        "subsection" | "subsubsection" | "paragraph" => Role::Heading(3),
        "emph" | "textit" | "textsl" => Role::Emphasis,
        "textbf" => Role::Strong,
        "texttt" | "t" => Role::Monospace,
        "underline" | "uline" => Role::Underlined,
        "textsubscript" => Role::Subscript,
        "textsuperscript" => Role::Superscript,
        "centerline" => Role::Centred,
        _ => return None,
    })
}

/// These last to the end of their group.
fn role_of_switch(name: &str) -> Option<Role> {
    Some(match name {
        "em" | "it" | "sl" | "itshape" => Role::Emphasis,
        "bf" | "bfseries" => Role::Strong,
        "tt" | "ttfamily" => Role::Monospace,
        _ => return None,
    })
}

/// From options such as `width=0.5\textwidth`.
fn width_in(options: &str) -> Option<f64> {
    let mut pairs = options.split(',').filter_map(|option| option.split_once('='));
    let (_, length) = pairs.find(|(key, _)| key.trim() == "width")?;
    PAGE_WIDTHS.iter().find_map(|(unit, page)| match length.trim().strip_suffix(unit)?.trim() {
        "" => Some(1.0),
        number => Some(number.parse::<f64>().ok()? / page),
    })
}
