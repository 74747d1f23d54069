//! The online judge, through a real `grade serve`.

mod access;
mod accounts;
mod deadlines;
mod durability;
mod editing;
mod gradebook;
mod guards;
mod guessing;
mod judging;
mod machines;
mod pages;
mod postgres;
mod roster;
mod served;
mod terminal;
mod terminal_login;
mod uploads;
mod visiting;
