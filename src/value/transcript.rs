//! What code printed, and which parts of it only asked for input.

use std::borrow::Cow;
use std::ops::Range;

use super::output::{Comparison, lines};

/// The most ways in which one line's prompts are tried.
const MAX_CHOICES: usize = 8;

#[derive(Clone, Debug)]
pub enum Prompt {
    /// This part was printed by the call that read the input.
    Asked(Range<usize>),
    /// The input was read when this much had been printed. An unfinished line before it may be a prompt.
    Read(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub bytes: Vec<u8>,
    pub prompts: Vec<Prompt>,
}

impl Transcript {
    /// The ways to read it, with and without its prompts. The first is the one to show if none is right.
    pub fn readings(&self, comparison: Comparison, expected: &[u8]) -> Vec<Cow<'_, [u8]>> {
        if self.prompts.is_empty() {
            return vec![Cow::Borrowed(&self.bytes[..])];
        }
        let (answers, reads) = self.without_asked();
        let mut readings = vec![
            without_unfinished(&answers, &reads, comparison, Some(expected)).into(),
            without_unfinished(&answers, &reads, comparison, None).into(),
            answers.into(),
            Cow::Borrowed(&self.bytes[..]),
        ];
        readings.dedup();
        readings
    }

    /// With nothing that could be a prompt.
    pub fn without_prompts(&self) -> Vec<u8> {
        let (answers, reads) = self.without_asked();
        without_unfinished(&answers, &reads, Comparison::default(), None)
    }

    /// What is left without the parts that were surely prompts, and the offsets in that at which input was read.
    fn without_asked(&self) -> (Vec<u8>, Vec<usize>) {
        let (mut kept, mut reads, mut done) = (Vec::new(), Vec::new(), 0);
        for prompt in &self.prompts {
            let (start, end) = match prompt {
                Prompt::Asked(range) => (range.start, range.end),
                Prompt::Read(at) => (*at, *at),
            };
            // The offsets come from the submission's process, so they could be anything.
            let start = start.clamp(done, self.bytes.len());
            kept.extend(&self.bytes[done..start]);
            reads.push(kept.len());
            done = end.clamp(start, self.bytes.len());
        }
        kept.extend(&self.bytes[done..]);
        reads.dedup();
        (kept, reads)
    }
}

/// Drops the start of each line up to its last read, or up to an earlier one if that makes it the `expected` line.
fn without_unfinished(text: &[u8], mut reads: &[usize], comparison: Comparison, expected: Option<&[u8]>) -> Vec<u8> {
    let mut wanted = lines(expected.unwrap_or_default());
    let (mut kept, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let end = start + line.len();
        let last = if line.ends_with(b"\n") { end - 1 } else { end };
        let (here, later) = reads.split_at(reads.partition_point(|&read| read <= last));
        let wanted = wanted.next();
        let fits = |from: &usize| wanted.is_some_and(|wanted| comparison.mismatch(wanted, &text[*from..end]).is_none());
        let from = match here.last() {
            Some(&latest) => [start].iter().chain(here).take(MAX_CHOICES).copied().find(fits).unwrap_or(latest),
            None => start,
        };
        kept.extend(&text[from..end]);
        (start, reads) = (end, later);
    }
    kept
}
