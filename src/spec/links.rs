//! The files that a statement points to, and which of them students get.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::problem::Problem;
use crate::language::litter;

pub const SYNTAX: Options = Options::ENABLE_TABLES.union(Options::ENABLE_MATH).union(Options::ENABLE_STRIKETHROUGH);
const DOWNLOAD_FOLDERS: [&str; 2] = ["attachments/", "images/"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// From the problem's folder, which it does not leave.
    pub path: String,
    pub offer: Offer,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Offer {
    /// With its media type.
    Image(&'static str),
    Download,
    /// It could be a solution, or a hidden case.
    Withheld,
}

/// Each of them once.
pub fn all(markdown: &str) -> Vec<Link> {
    let link = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Link::shown(&dest_url),
        Event::Start(Tag::Link { dest_url, .. }) => Link::followed(&dest_url),
        _ => None,
    };
    let mut links: Vec<Link> = Parser::new_ext(markdown, SYNTAX).filter_map(link).collect();
    links.sort();
    links.dedup();
    links
}

impl Link {
    /// For an image's address. One of a kind that browsers do not show, such as a PDF, is taken for a link.
    pub fn shown(address: &str) -> Option<Link> {
        let Link { path, offer } = Link::followed(address)?;
        Some(Link { offer: media_type(&path).map_or(offer, Offer::Image), path })
    }

    /// `None` for an address that leads out of the problem's folder.
    pub fn followed(address: &str) -> Option<Link> {
        let path = percent_decode_str(address.split(['?', '#']).next()?).decode_utf8().ok()?;
        let names: Vec<&str> = path.split('/').filter(|name| *name != ".").collect();
        if scheme(address).is_some() || names.iter().any(|name| matches!(*name, "" | "..")) {
            return None;
        }
        let path = names.join("/");
        let is_offered = DOWNLOAD_FOLDERS.iter().any(|folder| path.starts_with(folder));
        Some(Link { path, offer: if is_offered { Offer::Download } else { Offer::Withheld } })
    }

    /// Where it is, if it is there and students may have it.
    pub fn file(&self, problem: &Problem) -> Option<PathBuf> {
        let is_offered = self.offer != Offer::Withheld && !self.path.split('/').any(litter::is_litter);
        problem.beside(&self.path).filter(|file| is_offered && file.is_file())
    }

    /// The size of the largest file that the online judge sends for it.
    pub fn most_mb(&self) -> u64 {
        if self.offer == Offer::Download { 64 } else { 16 }
    }
}

pub fn scheme(address: &str) -> Option<&str> {
    Some(address.split(['/', '?', '#']).next()?.split_once(':')?.0)
}

/// Of an image that browsers show.
pub fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "avif" => Some("image/avif"),
        "gif" => Some("image/gif"),
        "jpeg" | "jpg" => Some("image/jpeg"),
        "png" => Some("image/png"),
        "svg" => Some("image/svg+xml"),
        "webp" => Some("image/webp"),
        _ => None,
    }
}
