//! Gives what a harness says of rewritten source the lines that its author wrote.

use super::protocol::{Place, Reply};
use super::runnable::Runnable;

pub fn restore_lines(reply: &mut Reply, runnable: &dyn Runnable) {
    match reply {
        Reply::Raised(raised) => restore_frames(&mut raised.frames, runnable),
        Reply::Found(found) => {
            if let (Some(file), Some(line)) = (found["file"].as_str(), found["line"].as_u64()) {
                found["line"] = runnable.written_line(file, line as usize).into();
            }
        }
        _ => {}
    }
}

pub fn restore_frames(frames: &mut [Place], runnable: &dyn Runnable) {
    for frame in frames {
        frame.line = runnable.written_line(&frame.file, frame.line);
    }
}
