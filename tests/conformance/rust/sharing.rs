#[derive(Clone)]
struct Counter { count: i32, bumps: i32 }

impl Counter {
    fn new(count: i32) -> Counter { Counter { count, bumps: 0 } }
    fn bump(&mut self) -> i32 { self.count += 1; self.bumps += 1; self.bumps }
}

struct Node { value: i32, next: Option<Box<Node>> }

struct Board { main: Counter, others: Vec<Counter>, scores: Vec<i32>, head: Option<Box<Node>> }

impl Board {
    fn new() -> Board { Board { main: Counter::new(0), others: Vec::new(), scores: Vec::new(), head: None } }
    fn add(&mut self, count: i32) { self.others.push(Counter::new(count)); self.scores.push(count) }
    fn drop_first(&mut self) { self.others.remove(0); }
    fn bump_all(&mut self) { self.main.bump(); bump_each(&mut self.others) }
    fn other(&mut self, at: usize) -> &mut Counter { &mut self.others[at] }
    fn push(&mut self, value: i32) { self.head = Some(Box::new(Node { value, next: self.head.take() })) }
}

fn bump(counter: &mut Counter) { counter.bump(); }
fn bump_each(counters: &mut [Counter]) { counters.iter_mut().for_each(bump) }
fn flip(counters: &mut Vec<Counter>) { counters.reverse() }
fn least(counters: &[Counter]) -> &Counter { counters.iter().min_by_key(|it| it.count).unwrap() }
fn tidy(xs: &mut Vec<i32>) { xs.sort() }
