//! The online judge, through a real `grade serve`.

mod judging;
mod served;
mod uploads;
