//! The stylesheets and scripts that are built into the program.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use axum::extract::Path;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzEncoder;
use include_dir::{Dir, include_dir};

use crate::server::http::{Access, Route, off_the_runtime};
use crate::server::refusal::Refusal;

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/server/pages/assets");
static ASSETS: LazyLock<Assets> = LazyLock::new(Assets::gather);

struct Assets {
    /// Of them all together, so that a script can import its neighbour by a relative address.
    digest: String,
    by_path: BTreeMap<String, Asset>,
}

struct Asset {
    content: &'static [u8],
    gzipped: OnceLock<Vec<u8>>,
}

impl Assets {
    fn gather() -> Assets {
        let mut by_path = BTreeMap::new();
        let mut folders = vec![&FOLDER];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let asset = Asset { content: file.contents(), gzipped: OnceLock::new() };
                by_path.insert(file.path().to_string_lossy().into_owned(), asset);
            }
        }
        let mut hasher = blake3::Hasher::new();
        for (path, asset) in &by_path {
            hasher.update(path.as_bytes()).update(asset.content);
        }
        Assets { digest: hasher.finalize().to_hex()[..12].to_owned(), by_path }
    }
}

impl Asset {
    async fn gzipped(&'static self) -> Result<&'static [u8], Refusal> {
        if let Some(gzipped) = self.gzipped.get() {
            return Ok(gzipped);
        }
        off_the_runtime(|| {
            let mut gzipped = Vec::new();
            let mut encoder = GzEncoder::new(self.content, Compression::default());
            encoder.read_to_end(&mut gzipped).map_err(Refusal::our_fault)?;
            Ok(self.gzipped.get_or_init(|| gzipped).as_slice())
        })
        .await
    }
}

pub fn routes() -> Vec<Route> {
    vec![Route::get("/assets/{digest}/{*path}", Access::Anyone, serve)]
}

/// Of the file at `path` in `assets/`. It changes whenever the file does.
pub fn address(path: &str) -> String {
    format!("/assets/{}/{path}", ASSETS.digest)
}

async fn serve(Path((digest, path)): Path<(String, String)>, headers: HeaderMap) -> Result<Response, Refusal> {
    let asset = ASSETS.by_path.get(&path).ok_or_else(|| Refusal::not_found("file"))?;
    let kind = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    // A page from before an upgrade gets today's file, which must not be kept under the old address.
    let caching = if digest == ASSETS.digest { "public, max-age=31536000, immutable" } else { "no-store" };
    let head = [(CONTENT_TYPE, kind), (CACHE_CONTROL, caching), (VARY, "accept-encoding")];
    let encodings = headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if encodings.split(',').any(|encoding| encoding.trim() == "gzip") {
        return Ok((head, [(CONTENT_ENCODING, "gzip")], asset.gzipped().await?).into_response());
    }
    Ok((head, asset.content).into_response())
}
