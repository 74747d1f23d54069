//! Turns the addresses in a harness's trace into lines, by the debugging information in the build.

use std::collections::HashSet;

use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian, SectionId};
use cpp_demangle::{DemangleOptions, Symbol};
use object::{Object, ObjectSection};

use super::sources::tidied;
use crate::language::protocol::Place;

const MAX_ADDRESSES: usize = 64;

/// Outermost first. Code that is not in `library` has a place with no file.
pub fn places(library: &[u8], trace: &str) -> Option<Vec<Place>> {
    let addresses = trace.split_whitespace().take(MAX_ADDRESSES).map(|hex| u64::from_str_radix(hex, 16).ok());
    let mut addresses: Vec<u64> = addresses.collect::<Option<_>>().filter(|all: &Vec<u64>| !all.is_empty())?;
    // The trace was cut short, so a count of the calls in a recursion would be wrong.
    if addresses.len() == MAX_ADDRESSES {
        let mut seen = HashSet::new();
        addresses.retain(|address| seen.insert(*address));
    }
    let file = object::File::parse(library).ok()?;
    let section = |id: SectionId| {
        let bytes = file.section_by_name(id.name()).and_then(|section| section.data().ok());
        Ok::<_, ()>(EndianSlice::new(bytes.unwrap_or_default(), RunTimeEndian::default()))
    };
    let context = addr2line::Context::from_dwarf(Dwarf::load(section).ok()?).ok()?;
    let mut places = Vec::new();
    for address in addresses {
        let unit = context.find_dwarf_and_unit(address).skip_all_loads().filter(|_| address != 0);
        let Some(built_in) = unit.and_then(|unit| unit.comp_dir) else {
            places.push(Place::default());
            continue;
        };
        let built_in = format!("{}/", built_in.to_string_lossy());
        // One address stands for several calls where they have been inlined.
        let mut frames = context.find_frames(address).skip_all_loads().ok()?;
        while let Ok(Some(frame)) = frames.next() {
            let (path, line) = frame.location.map_or((None, None), |location| (location.file, location.line));
            let path = path.unwrap_or_default();
            places.push(Place {
                file: tidied(path.strip_prefix(&built_in).unwrap_or(path)),
                line: line.unwrap_or_default() as usize,
                function: frame.function.map(|it| plain_name(&it.name.to_string_lossy())).unwrap_or_default(),
            });
        }
    }
    places.reverse();
    Some(places)
}

/// `Stack::push`, or nothing for what the compiler wrote.
fn plain_name(symbol: &str) -> String {
    let options = DemangleOptions::new().no_params().no_return_type();
    let demangled = symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok()?.demangle_with_options(&options).ok());
    let name = demangled.flatten().unwrap_or_else(|| symbol.to_owned()).replace("[abi:cxx11]", "");
    if name.starts_with('_') || name.contains(['{', '(']) { String::new() } else { without_template_arguments(&name) }
}

fn without_template_arguments(name: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0);
    for c in name.chars() {
        match c {
            '<' if !plain.ends_with("operator") && !plain.ends_with('<') => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    plain
}
