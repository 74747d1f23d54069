//! Cuts a process's reply file into lines.

use std::io;
use std::ops::ControlFlow;

use super::launch::Ending;
use super::stream::Stream;

const MAX_REPLY_BYTES: usize = 32 << 20;

/// Takes each reply line as it arrives, with the process's standard output for reference.
pub type Listener<'a> = dyn FnMut(&[u8], &Stream) -> ControlFlow<()> + 'a;

pub struct Inbox {
    at: u64,
    partial: Vec<u8>,
    /// Why no more lines are wanted.
    pub closed: Option<Ending>,
}

impl Inbox {
    pub fn new(replies: &Stream) -> Inbox {
        Inbox { at: replies.start(), partial: Vec::new(), closed: None }
    }

    pub fn deliver(&mut self, replies: &Stream, stdout: &Stream, listener: &mut Listener) -> io::Result<()> {
        let end = replies.end();
        while self.at < end && self.closed.is_none() {
            let chunk = replies.read_written(self.at, (end - self.at).min(1 << 16))?;
            self.at += chunk.len().max(1) as u64;
            for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
                self.partial.extend_from_slice(piece);
                if self.partial.len() > MAX_REPLY_BYTES {
                    self.closed = Some(Ending::Garbled);
                } else if piece.ends_with(b"\n") {
                    self.closed = listener(&self.partial, stdout).is_break().then_some(Ending::Dismissed);
                    self.partial.clear();
                }
                if self.closed.is_some() {
                    break;
                }
            }
        }
        Ok(())
    }
}
