//! LaTeX as it is being read: its characters, groups, environments and the author's own macros.

use std::collections::HashMap;

/// Macros may expand to this much in all, which ends one that calls itself.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// The text that has yet to be read.
pub struct Source {
    /// In reverse, so that an expansion is put in front cheaply.
    reversed: Vec<char>,
}

impl Source {
    pub fn new(text: &str) -> Self {
        Self { reversed: text.chars().rev().collect() }
    }

    pub fn peek(&self) -> Option<char> {
        self.reversed.last().copied()
    }

    pub fn take(&mut self) -> Option<char> {
        self.reversed.pop()
    }

    pub fn put_back(&mut self, text: &str) {
        self.reversed.extend(text.chars().rev());
    }

    /// Passes `text` if that comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let count = text.chars().count();
        let is_next = self.reversed.iter().rev().take(count).copied().eq(text.chars());
        if is_next {
            self.reversed.truncate(self.reversed.len() - count);
        }
        is_next
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.reversed.pop_if(|next| test(*next))).collect()
    }

    /// Passes spaces and at most one line end, since an empty line ends a paragraph.
    pub fn skip_spaces(&mut self) {
        let spaces = self.take_while(char::is_whitespace);
        if spaces.matches('\n').count() > 1 {
            self.put_back("\n\n");
        }
    }

    /// Passes the rest of the line, and the next line's indentation.
    pub fn skip_comment(&mut self) {
        self.take_while(|next| next != '\n');
        self.skip_spaces();
    }

    /// The name after a backslash: letters, or one other character.
    pub fn command_name(&mut self) -> String {
        let letters = self.take_while(|next| next.is_ascii_alphabetic());
        if letters.is_empty() { self.take().into_iter().collect() } else { letters }
    }

    /// The text before `end`, which is passed too. Nothing in it has any meaning.
    pub fn verbatim_until(&mut self, end: &str) -> String {
        let mut text = String::new();
        while !self.eat(end)
            && let Some(next) = self.take()
        {
            text.push(next);
        }
        text
    }

    /// The text before the first of `ends` that is outside every group and environment, and that
    /// end, which is passed too. Comments are dropped.
    pub fn until<'e>(&mut self, ends: &[&'e str]) -> (String, Option<&'e str>) {
        let mut text = String::new();
        let mut depth = 0_usize;
        loop {
            if depth == 0
                && let Some(end) = ends.iter().find(|end| self.eat_whole(end))
            {
                return (text, Some(end));
            }
            match self.take() {
                None => return (text, None),
                Some('%') => self.skip_comment(),
                Some('\\') => {
                    let name = self.command_name();
                    text += &format!("\\{name}{}", self.verbatim_after(&name));
                    match name.as_str() {
                        "begin" if !text.ends_with('}') => depth += 1,
                        "end" => depth = depth.saturating_sub(1),
                        _ => {}
                    }
                }
                Some(other) => {
                    text.push(other);
                    match other {
                        '{' => depth += 1,
                        '}' => depth = depth.saturating_sub(1),
                        _ => {}
                    }
                }
            }
        }
    }

    /// As `eat`, but `\item` is not the start of `\itemsep`.
    fn eat_whole(&mut self, text: &str) -> bool {
        let after = self.reversed.iter().rev().nth(text.chars().count());
        let is_letter = |character: &char| character.is_ascii_alphabetic();
        let runs_on = text.chars().last().is_some_and(|last| is_letter(&last))
            && after.is_some_and(is_letter);
        !runs_on && self.eat(text)
    }

    /// What follows the command `name` and must be kept as it is, with its delimiters.
    fn verbatim_after(&mut self, name: &str) -> String {
        match name {
            "verb" => {
                let delimiter = self.take().map(String::from).unwrap_or_default();
                format!("{delimiter}{}{delimiter}", self.verbatim_until(&delimiter))
            }
            "url" | "href" if self.eat("{") => format!("{{{}}}", self.verbatim_until("}")),
            "begin" => {
                let found = VERBATIM.iter().find(|own| self.eat(&format!("{{{own}}}")));
                found.map_or(String::new(), |own| {
                    let end = format!("\\end{{{own}}}");
                    format!("{{{own}}}{}{end}", self.verbatim_until(&end))
                })
            }
            _ => String::new(),
        }
    }

    /// A group's contents, or else one command or character.
    pub fn argument(&mut self) -> String {
        self.skip_spaces();
        while self.eat("%") {
            self.skip_comment();
        }
        match self.take() {
            Some('{') => self.until(&["}"]).0,
            Some('\\') => format!("\\{}", self.command_name()),
            other => other.into_iter().collect(),
        }
    }

    /// What is in square brackets, if they come next.
    pub fn option(&mut self) -> Option<String> {
        self.eat("[").then(|| self.until(&["]"]).0)
    }

    /// To the `\end` of the environment that has just begun.
    pub fn environment_body(&mut self) -> String {
        let (body, _) = self.until(&["\\end"]);
        self.argument();
        body
    }
}

/// The environments whose contents are not LaTeX.
pub const VERBATIM: [&str; 5] = ["verbatim", "Verbatim", "lstlisting", "minted", "comment"];

#[derive(Default)]
pub struct Macros {
    definitions: HashMap<String, Definition>,
    expanded_bytes: usize,
}

struct Definition {
    argument_count: usize,
    /// Of the first argument, which is then optional.
    default: Option<String>,
    body: String,
}

impl Macros {
    /// Reads what follows `\newcommand` or `\def`.
    pub fn define(&mut self, source: &mut Source) {
        source.eat("*");
        let name = source.argument().trim().trim_start_matches('\\').to_owned();
        let parameters = source.take_while(|next| next == '#' || next.is_ascii_digit());
        let declared = source.option().and_then(|count| count.trim().parse().ok());
        let argument_count = declared.unwrap_or(parameters.len() / 2).min(9);
        let default = source.option();
        self.definitions
            .insert(name, Definition { argument_count, default, body: source.argument() });
    }

    pub fn is_exhausted(&self) -> bool {
        self.expanded_bytes > MAX_EXPANDED_BYTES
    }

    /// Counts text that is read in place of a command. Returns whether there is room for it.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.expanded_bytes += bytes + 1;
        !self.is_exhausted()
    }

    /// If `name` is a macro, replaces its arguments in `source` with its body, and returns true.
    pub fn expand(&mut self, name: &str, source: &mut Source) -> bool {
        let Some(definition) = self.definitions.get(name) else { return false };
        let mut argument = |index: usize| match &definition.default {
            Some(default) if index == 0 => source.option().unwrap_or(default.clone()),
            _ => source.argument(),
        };
        let arguments: Vec<String> = (0..definition.argument_count).map(&mut argument).collect();
        let mut pieces = definition.body.split('#');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let number = piece.chars().next().and_then(|digit| digit.to_digit(10));
            match number.and_then(|number| arguments.get((number as usize).checked_sub(1)?)) {
                Some(argument) => text += &format!("{argument}{}", &piece[1..]),
                None => text += &format!("#{piece}"),
            }
            if text.len() > MAX_EXPANDED_BYTES {
                break;
            }
        }
        if self.spend(text.len()) {
            // The braces keep the body's last command from running into the next word.
            let ends_in_name = text
                .rsplit_once('\\')
                .is_some_and(|(_, name)| name.chars().all(char::is_alphabetic));
            let runs_on = ends_in_name && source.peek().is_some_and(char::is_alphabetic);
            source.put_back(&if runs_on { text + "{}" } else { text });
        }
        true
    }
}
