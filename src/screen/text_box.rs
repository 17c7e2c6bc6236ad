//! Enough of an editor to type, paste or correct a small case.

use ratatui::crossterm::event::KeyCode;

#[derive(Default)]
pub struct TextBox {
    before_cursor: String,
    after_cursor: String,
}

impl TextBox {
    pub fn with(text: &str) -> Self {
        Self { before_cursor: String::new(), after_cursor: text.to_owned() }
    }

    /// With a line break at its end, unless it is empty.
    pub fn text(&self) -> String {
        let mut text = self.shown();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text
    }

    pub fn shown(&self) -> String {
        format!("{}{}", self.before_cursor, self.after_cursor)
    }

    /// The number of lines above the cursor, and the text to its left.
    pub fn cursor(&self) -> (usize, &str) {
        let left = self.before_cursor.rsplit('\n').next().unwrap_or_default();
        (self.before_cursor.matches('\n').count(), left)
    }

    /// Terminals paste a line break as a carriage return.
    pub fn insert(&mut self, text: &str) {
        self.before_cursor += &text.replace("\r\n", "\n").replace('\r', "\n");
    }

    pub fn press(&mut self, code: KeyCode) {
        let column = self.cursor().1.chars().count();
        match code {
            KeyCode::Char(character) => self.before_cursor.push(character),
            KeyCode::Enter => self.before_cursor.push('\n'),
            KeyCode::Backspace => _ = self.before_cursor.pop(),
            KeyCode::Delete if !self.after_cursor.is_empty() => _ = self.after_cursor.remove(0),
            KeyCode::Left => self.move_left(1),
            KeyCode::Right => self.move_right(1),
            KeyCode::Home => self.move_left(column),
            KeyCode::End => self.move_right(self.rest_of_line()),
            KeyCode::Up => {
                self.move_left(column + 1);
                self.move_left(self.cursor().1.chars().count().saturating_sub(column));
            }
            KeyCode::Down => {
                self.move_right(self.rest_of_line() + 1);
                self.move_right(column.min(self.rest_of_line()));
            }
            _ => {}
        }
    }

    fn rest_of_line(&self) -> usize {
        self.after_cursor.chars().take_while(|character| *character != '\n').count()
    }

    fn move_left(&mut self, characters: usize) {
        let passed = self.before_cursor.char_indices().rev().take(characters).last();
        let start = passed.map_or(self.before_cursor.len(), |(index, _)| index);
        self.after_cursor.insert_str(0, &self.before_cursor.split_off(start));
    }

    fn move_right(&mut self, characters: usize) {
        let length: usize = self.after_cursor.chars().take(characters).map(char::len_utf8).sum();
        self.before_cursor.extend(self.after_cursor.drain(..length));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use KeyCode::*;

    #[test]
    fn the_cursor_keeps_to_its_column_and_to_whole_characters() {
        let mut text_box = TextBox::with("é1\n2é345\n");
        for code in [Up, Backspace, End, Down, Char('x'), End, Up, Backspace, Home, Delete] {
            text_box.press(code);
        }
        text_box.insert("a\r\nb\rc");
        assert_eq!(text_box.text(), "a\nb\nc\n2éx345\n");
        assert_eq!(text_box.cursor(), (2, "c"));
    }
}
