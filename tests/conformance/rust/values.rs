use std::collections::{BTreeMap, HashMap, HashSet};

struct Stack {
    count: usize,
}

#[derive(Debug)]
enum Bad {
    Start(&'static str),
}

impl Stack {
    const LIMIT: u8 = 9;

    fn new(start: i32) -> Result<Self, Bad> {
        Ok(Stack { count: start.try_into().map_err(|_| Bad::Start("negative"))? })
    }

    fn size(&self) -> usize {
        self.count
    }

    fn len(&self) -> usize {
        self.count
    }

    fn grow(&mut self, by: usize) -> usize {
        self.count += by;
        self.count
    }
}

#[derive(Default)]
struct Heap;

impl Heap {
    fn grow(&self, by: u8) -> u8 {
        by
    }
}

fn heap() -> Heap {
    Heap
}

fn tidy<T: Ord>(xs: &mut [T], flip: bool) {
    xs.sort();
    if flip {
        xs.reverse();
    }
}

fn invert(counts: &HashMap<String, u32>) -> BTreeMap<u32, HashSet<&str>> {
    let mut keys = BTreeMap::<_, HashSet<_>>::new();
    for (key, count) in counts {
        keys.entry(*count).or_default().insert(key.as_str());
    }
    keys
}

fn first<'a>(xs: &[&'a str]) -> Option<(&'a str, f64)> {
    Some((xs.first()?, 0.5))
}

fn double(n: i128) -> i128 {
    n * 2
}

fn main() {
    panic!("a main beside the functions is never run");
}
