//! `report.html`: one page that needs nothing else. Its script draws everything from the data embedded here.

mod data;

use crate::outcome::Class;

const PAGE: &str = include_str!("page.html");
const SITE_LINKS: &str = "<!-- site links -->";
const STYLES: &str = concat!(
    include_str!("../../server/pages/assets/styles/colours.css"),
    include_str!("styles/elements.css"),
    include_str!("styles/parts.css"),
    include_str!("styles/page.css"),
    include_str!("styles/overview.css"),
    include_str!("styles/groups.css"),
    include_str!("styles/grid.css"),
    include_str!("styles/detail.css"),
    include_str!("styles/source.css"),
    include_str!("styles/print.css"),
);
/// One script, in which each file may use the names of those before it.
const SCRIPT: &str = concat!(
    include_str!("scripts/dom.js"),
    include_str!("scripts/data.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/parts.js"),
    include_str!("scripts/lists.js"),
    include_str!("scripts/table.js"),
    include_str!("scripts/grid.js"),
    include_str!("scripts/controls.js"),
    include_str!("scripts/overview.js"),
    include_str!("scripts/groups.js"),
    include_str!("scripts/source.js"),
    include_str!("scripts/findings.js"),
    include_str!("scripts/detail.js"),
    include_str!("scripts/report.js"),
);

pub fn report(class: &Class) -> serde_json::Result<String> {
    filled(&PAGE.replace(SITE_LINKS, ""), class)
}

/// For a server whose policy allows only what bears `nonce`. `links` is the markup of its way back.
#[cfg(feature = "server")]
pub fn served_report(class: &Class, nonce: &str, links: &str) -> serde_json::Result<String> {
    let page = PAGE.replace("<style>", &format!("<style nonce=\"{nonce}\">"));
    let page = page.replace("<script>", &format!("<script nonce=\"{nonce}\">"));
    filled(&page.replace(SITE_LINKS, links), class)
}

fn filled(page: &str, class: &Class) -> serde_json::Result<String> {
    // With no `<` in it, nothing in the data can end its element.
    let data = serde_json::to_string(&data::Data::of(class))?.replace('<', "\\u003c");
    let page = page.replace("/* styles */", STYLES).replace("/* script */", SCRIPT);
    Ok(page.replacen("/* data */", &data, 1))
}
