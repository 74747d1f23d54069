//! The online judge, through a real `grade serve`.

mod access;
mod accounts;
mod backups;
mod deadlines;
mod durability;
mod editing;
mod gradebook;
mod guards;
mod guessing;
mod judging;
mod machines;
mod oversight;
mod pages;
mod postgres;
mod rejudging;
mod reports;
mod roster;
mod served;
mod terminal;
mod terminal_login;
mod uploads;
mod visiting;
