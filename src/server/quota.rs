//! Something that there is only so much of, for each account and for all of them.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Quota {
    for_each: usize,
    for_all: usize,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    by_account: HashMap<i64, usize>,
    by_all: usize,
}

/// It is given back when this is dropped.
pub struct Share<'a> {
    quota: &'a Quota,
    account: i64,
    amount: usize,
}

impl Quota {
    pub fn new(for_each: usize, for_all: usize) -> Quota {
        Quota { for_each, for_all, taken: Mutex::default() }
    }

    /// An empty one.
    pub fn share(&self, account: i64) -> Share<'_> {
        Share { quota: self, account, amount: 0 }
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Share<'_> {
    /// Tells whether there was that much left.
    pub fn grow(&mut self, amount: usize) -> bool {
        let Taken { by_account, by_all } = &mut *self.quota.taken();
        let own = by_account.entry(self.account).or_default();
        if *own + amount > self.quota.for_each || *by_all + amount > self.quota.for_all {
            return false;
        }
        *own += amount;
        *by_all += amount;
        self.amount += amount;
        true
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut taken = self.quota.taken();
        taken.by_account.entry(self.account).and_modify(|own| *own -= self.amount);
        taken.by_all -= self.amount;
    }
}
