//! Signing in, joining, one's own account, and staff's pages about people. All are plain forms.

mod account;
mod adding;
mod form;
mod importing;
mod join;
mod people;
mod person;
mod sign_in;
mod sign_up;

use crate::server::http::Access::{Anyone, Member, Staff};
use crate::server::http::Route;

/// A form posts to its own address, so that signing in again, or a reload, comes back to a page.
pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/sign-in", Anyone, sign_in::show),
        Route::post("/sign-in", Anyone, sign_in::submit),
        Route::post("/sign-out", Anyone, sign_in::sign_out),
        Route::get("/sign-up", Anyone, sign_up::show),
        Route::post("/sign-up", Anyone, sign_up::submit),
        Route::get("/join/{secret}", Anyone, join::show),
        Route::post("/join/{secret}", Anyone, join::submit),
        Route::get("/account", Member, account::show),
        Route::post("/account", Member, account::submit),
        Route::get("/staff/people", Staff, people::show),
        Route::get("/staff/people/add", Staff, adding::show),
        Route::post("/staff/people/add", Staff, adding::submit),
        Route::get("/staff/people/import", Staff, importing::show),
        Route::post("/staff/people/import", Staff, importing::submit).with_large_body(),
        Route::get("/staff/people/{id}", Staff, person::show),
        Route::post("/staff/people/{id}", Staff, person::submit),
    ]
}
