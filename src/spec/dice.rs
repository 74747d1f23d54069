//! The source of a generated case's choices, and the record of those that it made.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use crate::call::Expr;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    /// The distance from the lowest choice. Too large a one counts as the highest.
    pub value: u128,
    /// For a draw that moved the clock, by how much.
    pub advance: Option<u128>,
    /// For an item of a list or a text: the position of the draw of its length, and the item's index.
    pub item_of: Option<(usize, usize)>,
}

#[derive(Clone)]
pub(super) struct Dice {
    /// Without one, draws come from `planned`, and are the lowest once that runs out.
    random: Option<ChaCha8Rng>,
    pub planned: Vec<Draw>,
    pub made: Vec<Draw>,
    pub item_of: Option<(usize, usize)>,
    pub clock: Value,
    /// When checking a rule: the choices that were passed over, so that they can be checked too.
    pub passed_over: Option<Vec<Expr>>,
}

impl Dice {
    pub fn new(random: Option<ChaCha8Rng>) -> Dice {
        Dice { random, planned: Vec::new(), made: Vec::new(), item_of: None, clock: Value::Int(0), passed_over: None }
    }

    /// From 0 to `most`. Worked out here, so that no library's next version can change a case.
    pub fn roll(&mut self, most: u128) -> u128 {
        let value = match &mut self.random {
            Some(random) if most < 1 << 32 => (u128::from(random.next_u64()) * (most + 1)) >> 64,
            Some(random) => {
                (u128::from(random.next_u64()) << 64 | u128::from(random.next_u64())) % most.saturating_add(1)
            }
            None => self.planned.get(self.made.len()).map_or(0, |draw| draw.value.min(most)),
        };
        self.made.push(Draw { value, advance: None, item_of: self.item_of });
        value
    }
}
