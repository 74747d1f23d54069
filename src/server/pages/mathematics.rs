//! A formula in LaTeX, as MathML.

use std::thread;

use math_core::{LatexToMathML, MathDisplay};

const MOST_BYTES: usize = 4000;
/// The parser recurses as deeply as a formula nests, so one that is longer than this gets a stack to match.
const SHORT_BYTES: usize = 40;
const STACK_BYTES: usize = 256 << 20;

/// `None` if it cannot be read.
pub fn mathml(latex: &str, display: MathDisplay) -> Option<String> {
    let convert = || LatexToMathML::default().convert_with_local_state(latex, display).ok();
    let converted = if latex.len() > MOST_BYTES {
        None
    } else if latex.len() > SHORT_BYTES {
        thread::scope(|scope| {
            let converting = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, convert).ok()?;
            converting.join().ok()?
        })
    } else {
        convert()
    };
    // The pages' policy forbids the attribute. `statement.js` applies what it would have said.
    Some(converted?.mathml.replace(" style=\"", " data-style=\""))
}
