//! The online judge, through a real `grade serve`.

mod durability;
mod editing;
mod guards;
mod judging;
mod served;
mod terminal;
mod terminal_login;
mod uploads;
