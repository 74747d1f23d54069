//! Allows so many tries at once, and further ones at a steady rate. `docs/serving.md` states the rates.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// A few megabytes.
const MOST_COUNTERS: usize = 100_000;

/// What tries are counted by.
#[derive(Hash)]
pub enum Counter<'a> {
    /// The tightest, so that a guesser in one place does not shut the owner out everywhere.
    GuessesAtLoginFrom(&'a str, Network),
    GuessesAtLogin(&'a str),
    /// Roomy, as a whole class may share an address.
    GuessesFrom(Network),
    SignUpsFrom(Network),
}

/// An IPv4 address, or the block of IPv6 addresses that one machine can choose from.
#[derive(Clone, Copy, Hash)]
pub struct Network(IpAddr);

#[derive(Default)]
pub struct Throttle {
    /// By the counter's hash: when all of its tries will have been forgiven.
    clear_at: HashMap<u64, Instant>,
    hasher: RandomState,
}

impl Counter<'_> {
    fn tries_at_once(&self) -> u32 {
        match self {
            Counter::GuessesAtLoginFrom(..) => 10,
            Counter::GuessesAtLogin(_) => 30,
            Counter::GuessesFrom(_) | Counter::SignUpsFrom(_) => 500,
        }
    }

    fn time_for_a_try(&self) -> Duration {
        Duration::from_secs(match self {
            Counter::GuessesAtLoginFrom(..) => 120,
            Counter::GuessesAtLogin(_) | Counter::SignUpsFrom(_) => 60,
            Counter::GuessesFrom(_) => 5,
        })
    }
}

impl From<IpAddr> for Network {
    fn from(address: IpAddr) -> Network {
        Network(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

impl Throttle {
    /// How long until all of `counters` allow another try. `None` if they do now.
    pub fn wait(&self, counters: &[Counter], now: Instant) -> Option<Duration> {
        let wait_for = |counter: &Counter| {
            let owed = self.clear_at.get(&self.hasher.hash_one(counter))?.saturating_duration_since(now);
            owed.checked_sub(counter.time_for_a_try() * (counter.tries_at_once() - 1))
        };
        counters.iter().filter_map(wait_for).max().filter(|wait| !wait.is_zero())
    }

    pub fn count(&mut self, counters: &[Counter], now: Instant) {
        if self.clear_at.len() >= MOST_COUNTERS {
            self.forget_the_milder_half();
        }
        for counter in counters {
            let clear_at = self.clear_at.entry(self.hasher.hash_one(counter)).or_insert(now);
            *clear_at = now.max(*clear_at) + counter.time_for_a_try();
        }
    }

    /// Takes back one try.
    pub fn forgive(&mut self, counters: &[Counter]) {
        for counter in counters {
            if let Some(clear_at) = self.clear_at.get_mut(&self.hasher.hash_one(counter)) {
                *clear_at -= counter.time_for_a_try();
            }
        }
    }

    /// A flood of new logins thus cannot wash out the count for one that is being guessed at.
    fn forget_the_milder_half(&mut self) {
        let mut times: Vec<Instant> = self.clear_at.values().copied().collect();
        let middle = *times.select_nth_unstable(self.clear_at.len() / 2).1;
        self.clear_at.retain(|_, clear_at| *clear_at > middle);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exhaust(throttle: &mut Throttle, counter: Counter, now: Instant) {
        let counters = [counter];
        for _ in 0..counters[0].tries_at_once() {
            assert_eq!(throttle.wait(&counters, now), None);
            throttle.count(&counters, now);
        }
    }

    #[test]
    fn tries_come_back_with_time() {
        let (mut throttle, now, minute) = (Throttle::default(), Instant::now(), Duration::from_secs(60));
        exhaust(&mut throttle, Counter::GuessesAtLogin("s1"), now);
        assert_eq!(throttle.wait(&[Counter::GuessesAtLogin("s1")], now), Some(minute));
        assert_eq!(throttle.wait(&[Counter::GuessesAtLogin("s1")], now + minute), None);
    }

    #[test]
    fn a_flood_of_logins_neither_fills_memory_nor_frees_a_guesser() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        exhaust(&mut throttle, Counter::GuessesAtLogin("s1"), now);
        for login in 0..MOST_COUNTERS + 10 {
            throttle.count(&[Counter::GuessesAtLogin(&login.to_string())], now);
        }
        assert!(throttle.clear_at.len() <= MOST_COUNTERS);
        assert!(throttle.wait(&[Counter::GuessesAtLogin("s1")], now).is_some());
    }

    #[test]
    fn one_machine_is_one_network() {
        let from = |address: &str| Counter::SignUpsFrom(address.parse::<IpAddr>().unwrap().into());
        for (first, same, other) in
            [("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"), ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2")]
        {
            let (mut throttle, now) = (Throttle::default(), Instant::now());
            exhaust(&mut throttle, from(first), now);
            assert!(throttle.wait(&[from(same)], now).is_some());
            assert!(throttle.wait(&[from(other)], now).is_none());
        }
    }
}
