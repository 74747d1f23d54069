//! The gradebook, and what staff do from it: marking, extensions and the record of changes.

mod cell;
mod changes;
mod entry;
mod extensions;
mod gradebook;
mod marking;
mod round;
mod student;

use crate::server::http::Access::Staff;
use crate::server::http::Route;

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/staff/gradebook", Staff, gradebook::show),
        Route::get("/staff/gradebook/{login}", Staff, student::show),
        Route::get("/staff/marking/{problem}", Staff, round::go_on),
        Route::get("/staff/marking/{problem}/{login}", Staff, marking::show),
        Route::post("/staff/marking/{problem}/{login}", Staff, marking::submit).with_large_body(),
        Route::get("/staff/extensions", Staff, extensions::show),
        Route::post("/staff/extensions", Staff, extensions::submit).with_large_body(),
        Route::get("/staff/changes", Staff, changes::show),
    ]
}
