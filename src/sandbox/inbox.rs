//! Cuts a process's reply file into lines.
//!
//! A harness may lengthen the file ahead and write through a mapping, so what it has written ends at the first null.

use std::ffi::CStr;
use std::io;
use std::ops::ControlFlow;

use super::launch::Ending;
use super::stream::Stream;

const MAX_REPLY_BYTES: usize = 32 << 20;

/// Takes each reply line as it arrives, with the process's standard output for reference.
pub type Listener<'a> = dyn FnMut(&[u8], &Stream) -> ControlFlow<()> + 'a;

pub struct Inbox {
    /// How far the file has been read.
    pub at: u64,
    partial: Vec<u8>,
    /// Why no more lines are wanted.
    pub closed: Option<Ending>,
}

impl Inbox {
    pub fn new(at: u64) -> Inbox {
        Inbox { at, partial: Vec::new(), closed: None }
    }

    /// Lines that are not wanted are passed over, so that they are not taken for the next request's.
    pub fn deliver(&mut self, replies: &Stream, stdout: &Stream, listener: &mut Listener) -> io::Result<()> {
        let end = replies.end();
        while self.at < end {
            let chunk = replies.read_written(self.at, (end - self.at).min(1 << 16))?;
            let written = CStr::from_bytes_until_nul(&chunk).map_or(&chunk[..], CStr::to_bytes);
            self.at += written.len() as u64;
            for piece in written.split_inclusive(|&byte| byte == b'\n') {
                if self.closed.is_some() {
                    break;
                }
                self.partial.extend_from_slice(piece);
                if self.partial.len() > MAX_REPLY_BYTES {
                    self.closed = Some(Ending::Garbled);
                } else if piece.ends_with(b"\n") {
                    self.closed = listener(&self.partial, stdout).is_break().then_some(Ending::Dismissed);
                    self.partial.clear();
                }
            }
            if written.is_empty() || written.len() < chunk.len() {
                break;
            }
        }
        Ok(())
    }
}
