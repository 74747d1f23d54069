//! Where two values, or two outputs, first part, with enough around that place to show it at any width.

/// How many lines or items are kept before the first difference, and from it on.
pub const BEFORE: usize = 2;
pub const AFTER: usize = 30;

#[derive(Clone, Debug)]
pub struct ValueDifference {
    /// The value that was given, as its literal.
    pub actual: String,
    /// What was compared. For an unordered list, that is both sides sorted.
    pub whole: Pair,
    pub is_sorted: bool,
    /// The collections that hold the difference, outermost first.
    pub levels: Vec<Level>,
    pub innermost: Option<Innermost>,
}

/// Two values, as their literals.
#[derive(Clone, Debug)]
pub struct Pair {
    pub expected: String,
    pub actual: String,
    /// How deeply the expected one nests.
    pub depth: usize,
}

/// Two collections of one kind.
#[derive(Clone, Debug)]
pub struct Level {
    pub holder: Holder,
    pub expected_length: usize,
    pub actual_length: usize,
    /// The position of the first items that differ.
    pub at: usize,
    /// The items from up to [`BEFORE`] that one on.
    pub expected: Vec<Item>,
    pub actual: Vec<Item>,
    /// Those two items, if the difference lies inside them.
    pub inner: Option<Pair>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    /// A list, a tuple or a dict.
    Indexed,
    Set,
    /// Its items' keys are the names of its fields.
    Object,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub key: Option<String>,
    pub value: String,
}

#[derive(Clone, Debug)]
pub enum Innermost {
    Texts(TextDifference),
    Types {
        expected: String,
        actual: String,
    },
    Node(NodeDifference),
    /// The length of an array or a table along each axis.
    Shapes {
        expected: Vec<usize>,
        actual: Vec<usize>,
    },
    /// The lists of two tables' columns.
    Columns(Pair),
    Cell(Cell, Pair),
}

/// A place in an array or a table.
#[derive(Clone, Debug)]
pub enum Cell {
    At(Vec<usize>),
    /// With the column's name, if there are columns.
    InRow(Row, Option<String>),
    LabelOfRow(usize),
}

#[derive(Clone, Debug)]
pub enum Row {
    At(usize),
    Labelled(String),
}

/// The first link, in the order of their levels, at which two lists or trees of nodes part.
#[derive(Clone, Debug)]
pub struct NodeDifference {
    /// The links that lead there from the root, each with how many times in a row it is followed.
    pub route: Vec<(String, usize)>,
    pub expected: Linked,
    pub actual: Linked,
}

/// What a link leads to.
#[derive(Clone, Debug)]
pub enum Linked {
    Nothing,
    /// With its value.
    Node(String),
    /// A node that lies on the way there.
    Cycle(String),
    Junk(String),
}

#[derive(Clone, Debug)]
pub struct TextDifference {
    /// The position of the first characters that differ.
    pub at: usize,
    /// Their line, from 0, if the expected text has line breaks. Otherwise each text is taken as one line.
    pub line: Option<usize>,
    /// The length of the longer text, in bytes.
    pub longest: usize,
    pub lines: Lines,
}

#[derive(Clone, Debug)]
pub struct OutputDifference {
    /// The first line of the actual output that differs, from 0.
    pub line: usize,
    pub has_same_line_count: bool,
    /// Whether it printed nothing at all, not even white space.
    pub is_empty: bool,
    pub lines: Lines,
}

/// The lines around the first that differs, on both sides.
#[derive(Clone, Debug)]
pub struct Lines {
    /// The position of that line in these lists. A side that had ended has none there.
    pub differing: usize,
    /// Where in it they part. A very long line is kept from somewhat before that place.
    pub column: usize,
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}

impl Lines {
    /// The first characters that differ, the expected one first. `None` for a side whose line had ended.
    pub fn parting(&self) -> [Option<char>; 2] {
        [&self.expected, &self.actual].map(|side| side.get(self.differing)?.chars().nth(self.column))
    }
}
