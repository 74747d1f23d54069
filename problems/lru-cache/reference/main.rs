use std::collections::{BTreeMap, HashMap};

pub struct LRUCache {
    capacity: usize,
    /// Goes up by one with every use of a key.
    clock: u64,
    entries: HashMap<String, Entry>,
    keys_by_last_use: BTreeMap<u64, String>,
}

struct Entry {
    value: i64,
    last_use: u64,
}

impl LRUCache {
    pub fn new(capacity: i64) -> Result<Self, &'static str> {
        match usize::try_from(capacity) {
            Ok(0) | Err(_) => Err("capacity must be at least 1"),
            Ok(capacity) => Ok(Self { capacity, clock: 0, entries: HashMap::new(), keys_by_last_use: BTreeMap::new() }),
        }
    }

    pub fn get(&mut self, key: &str) -> Option<i64> {
        let value = self.entries.get(key)?.value;
        self.put(key, value);
        Some(value)
    }

    pub fn put(&mut self, key: &str, value: i64) {
        self.clock += 1;
        self.keys_by_last_use.insert(self.clock, key.to_owned());
        if let Some(replaced) = self.entries.insert(key.to_owned(), Entry { value, last_use: self.clock }) {
            self.keys_by_last_use.remove(&replaced.last_use);
        } else if self.entries.len() > self.capacity {
            let (_, oldest) = self.keys_by_last_use.pop_first().expect("every entry has a last use");
            self.entries.remove(&oldest);
        }
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }
}
