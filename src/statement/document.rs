//! A statement's text as a tree, whatever markup it was written in. It holds no raw HTML.

/// Deeper markup is flattened, so that every walk of the tree is bounded.
pub const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Text(String),
    /// Shown in a fixed-width font, with its spaces.
    Code(String),
    Formula {
        tex: String,
        is_displayed: bool,
    },
    LineBreak,
    Rule,
    Picture(Picture),
    /// A sample's label is `input` or `output`.
    Preformatted {
        label: String,
        text: String,
    },
    List {
        first_number: Option<u64>,
        items: Vec<Vec<Node>>,
    },
    Table(Table),
    Element(Role, Vec<Node>),
    /// Where the samples go, if not at the end.
    Samples,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    Paragraph,
    /// 1 is the title's level, and 2 that of `Input`.
    Heading(usize),
    Quotation,
    Centred,
    Caption,
    Emphasis,
    Strong,
    Monospace,
    Underlined,
    Subscript,
    Superscript,
    Link(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Picture {
    /// As the statement names it.
    pub source: String,
    pub description: String,
    /// As a part of the text's width.
    pub width: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub alignments: Vec<Alignment>,
    pub has_header: bool,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub content: Vec<Node>,
    /// The number of columns that it takes.
    pub span: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alignment {
    Left,
    Centre,
    Right,
}

impl Node {
    pub fn heading(level: usize, text: &str) -> Self {
        Self::Element(Role::Heading(level), vec![Self::Text(text.into())])
    }

    /// Whether it takes lines of its own.
    pub fn is_block(&self) -> bool {
        match self {
            Self::Element(role, _) => role.is_block(),
            Self::Rule
            | Self::Preformatted { .. }
            | Self::List { .. }
            | Self::Table(_)
            | Self::Samples => true,
            _ => false,
        }
    }

    /// `input` for a block labelled `input` or `input2`, and likewise `output`.
    pub fn sample_side(&self) -> Option<&'static str> {
        let Self::Preformatted { label, .. } = self else { return None };
        let word = label.trim_end_matches(|character: char| character.is_ascii_digit());
        ["input", "output"].into_iter().find(|side| *side == word)
    }
}

impl Role {
    pub fn is_block(&self) -> bool {
        matches!(
            self,
            Self::Paragraph | Self::Heading(_) | Self::Quotation | Self::Centred | Self::Caption
        )
    }
}

/// Each of `nodes` and all that is beneath them, in reading order.
pub fn walk(nodes: &[Node]) -> Vec<&Node> {
    let mut all = Vec::new();
    for node in nodes {
        all.push(node);
        match node {
            Node::Element(_, children) => all.extend(walk(children)),
            Node::List { items, .. } => all.extend(items.iter().flat_map(|item| walk(item))),
            Node::Table(table) => {
                all.extend(table.rows.iter().flatten().flat_map(|cell| walk(&cell.content)))
            }
            _ => {}
        }
    }
    all
}

/// The words alone, as for a title.
pub fn plain_text(nodes: &[Node]) -> String {
    let piece = |node: &Node| match node {
        Node::Text(text) | Node::Code(text) => text.clone(),
        Node::Formula { tex, .. } => super::formula::as_text(tex),
        _ => String::new(),
    };
    walk(nodes).into_iter().map(piece).collect::<String>().trim().to_owned()
}
