//! Watches a process whose input depends on what it prints.
//!
//! The partner hears the same whatever the load: whole lines in their order, and an unfinished one only once nothing
//! more can come. Its output is a file, which gives no sign when it grows, so we look often at first and then less so.

use std::io;
use std::time::{Duration, Instant};

use super::clock::TICK;
use super::error::SandboxError;
use super::inbox::{Inbox, Listener};
use super::keyboard::Keyboard;
use super::launch::{Ending, Limit, Limits};
use super::os::Activity;
use super::process::{Bell, Process};
use super::turn_clock::TurnClock;

const FIRST_LOOK: Duration = Duration::from_micros(20);
/// Where the system does not tell what a process waits for, an unfinished line is a prompt after this much silence.
const PROMPT_SILENCE: Duration = Duration::from_millis(200);
/// After this much silence, the partner may speak out of turn.
const QUIET: Duration = Duration::from_millis(2);

/// What a process has printed since its partner's last turn.
pub enum Heard<'a> {
    /// Nothing yet: the partner may speak first.
    Start,
    /// One or more, each with its end.
    Lines(&'a [u8]),
    /// It waits for input, after this unfinished line, which may be empty.
    Waiting(&'a [u8]),
    /// Likewise, but it has closed its output, and so will say no more.
    OnlyListening(&'a [u8]),
    /// Nothing, for a while. It may be waiting for input only where the system does not tell.
    Quiet { may_be_waiting: bool },
    /// It has ended by itself, after this unfinished line, which may be empty.
    Ended(&'a [u8]),
}

pub enum Response {
    /// Give it this input, which may be none, and go on listening.
    Input(Vec<u8>),
    /// Give it this, and then the end of its input.
    LastInput(Vec<u8>),
    Dismiss,
}

pub type Partner<'a> = dyn FnMut(Heard) -> Response + 'a;

struct Dialogue<'d, 'a> {
    process: &'d mut Process<'a>,
    partner: &'d mut Partner<'d>,
    keyboard: Keyboard,
    limits: Limits,
    clock: TurnClock,
    /// How much of the output has been read, and the end of that which the partner has yet to hear.
    read: u64,
    unfinished: Vec<u8>,
    /// When something last passed, in either direction.
    last_news: Instant,
    is_dismissed: bool,
}

impl Process<'_> {
    /// As [`Process::ask`], for a process that was launched with piped input. It has ended when this returns.
    pub fn converse(
        &mut self,
        request: &[u8],
        limits: Limits,
        listener: &mut Listener,
        partner: &mut Partner,
    ) -> Result<Ending, SandboxError> {
        let keyboard = self.keyboard.take().ok_or_else(|| io::Error::other("its input is not a pipe"))?;
        let clock = TurnClock::start(&mut self.meter);
        let mut inbox = self.ring(request)?;
        let mut dialogue = Dialogue {
            process: self,
            partner,
            keyboard,
            limits,
            clock,
            read: 0,
            unfinished: Vec::new(),
            last_news: Instant::now(),
            is_dismissed: false,
        };
        let ending = dialogue.watch(&mut inbox, listener)?;
        dialogue.process.finish()?;
        let ending = dialogue.process.conclude(ending, limits, inbox, listener)?;
        dialogue.pass_on_the_rest(ending)?;
        self.charged = dialogue.clock.charged();
        Ok(ending)
    }
}

impl Dialogue<'_, '_> {
    fn watch(&mut self, inbox: &mut Inbox, listener: &mut Listener) -> Result<Ending, SandboxError> {
        self.tell(Heard::Start);
        let mut last_tick = Instant::now();
        while !self.is_dismissed {
            if self.keyboard.feed()? {
                self.begin_turn();
            }
            match self.process.listen((self.last_news.elapsed() / 4).clamp(FIRST_LOOK, TICK))? {
                Bell::Silent => {}
                Bell::Rung(_) => return Ok(Ending::Answered { reusable: false }),
                Bell::Closed => {
                    self.clock.read(&mut self.process.meter);
                    return self.process.reap();
                }
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                if let Some(ending) = self.tick(inbox, listener)? {
                    return Ok(ending);
                }
            }
            if !self.pass_on_lines()? {
                self.look_into_silence()?;
            }
        }
        Ok(Ending::Dismissed)
    }

    /// Applies the limits, and reads the replies.
    fn tick(&mut self, inbox: &mut Inbox, listener: &mut Listener) -> Result<Option<Ending>, SandboxError> {
        self.process.cancel.check()?;
        self.clock.read(&mut self.process.meter);
        if self.clock.charged() >= self.limits.time {
            return self.process.interrupt(Limit::Time).map(Some);
        }
        self.process.inspect(self.limits, self.clock.latest.threads, inbox, listener)
    }

    /// Tells whether there was a whole line to pass on.
    fn pass_on_lines(&mut self) -> io::Result<bool> {
        // What lies past the limit is never heard, however soon the process is stopped.
        let news = self.process.stdout.read(self.read, (self.limits.output_kb << 10) - self.read)?;
        self.read += news.len() as u64;
        let Some(last_end) = news.iter().rposition(|byte| *byte == b'\n') else {
            self.unfinished.extend(news);
            return Ok(false);
        };
        let mut lines = std::mem::replace(&mut self.unfinished, news[last_end + 1..].to_vec());
        lines.extend(&news[..=last_end]);
        self.tell(Heard::Lines(&lines));
        Ok(true)
    }

    fn look_into_silence(&mut self) -> io::Result<()> {
        // In this order, so that it can have neither read nor printed anything unseen.
        let (at, is_idle) = (Instant::now(), self.keyboard.is_idle()?);
        let activity = self.process.meter.activity(self.process.housekeepers);
        if self.process.stdout.end() > self.read {
            return Ok(());
        }
        let seems_to_ask = !self.unfinished.is_empty() && self.last_news.elapsed() > PROMPT_SILENCE;
        match activity {
            Activity::Busy => {}
            Activity::AwaitingInput if is_idle => self.pass_on_prompt(),
            Activity::Unknown if is_idle && seems_to_ask => {
                self.clock.forgive_turn();
                self.pass_on_prompt();
            }
            _ => self.clock.note_sleep(at, &mut self.process.meter),
        }
        if self.last_news.elapsed() > QUIET && !self.is_dismissed {
            self.tell(Heard::Quiet { may_be_waiting: is_idle && matches!(activity, Activity::Unknown) });
        }
        Ok(())
    }

    fn pass_on_prompt(&mut self) {
        let prompt = std::mem::take(&mut self.unfinished);
        let is_mute = self.process.meter.has_closed_its_output();
        self.tell(if is_mute { Heard::OnlyListening(&prompt) } else { Heard::Waiting(&prompt) });
    }

    /// What it printed before it ended or was stopped.
    fn pass_on_the_rest(&mut self, ending: Ending) -> io::Result<()> {
        if !self.is_dismissed {
            self.pass_on_lines()?;
        }
        if !self.is_dismissed && matches!(ending, Ending::Exited(_) | Ending::Signalled(_)) {
            (self.partner)(Heard::Ended(&self.unfinished));
        }
        Ok(())
    }

    fn tell(&mut self, heard: Heard) {
        let is_quiet = matches!(heard, Heard::Quiet { .. });
        let may_have_waited = matches!(heard, Heard::Quiet { may_be_waiting: true });
        match (self.partner)(heard) {
            // Nothing has passed, so the turn goes on.
            Response::Input(bytes) if is_quiet && bytes.is_empty() => return,
            Response::LastInput(bytes) if is_quiet && bytes.is_empty() => return self.keyboard.finish(),
            Response::Input(bytes) => self.keyboard.queue(&bytes),
            Response::LastInput(bytes) => {
                self.keyboard.queue(&bytes);
                self.keyboard.finish();
            }
            Response::Dismiss => self.is_dismissed = true,
        }
        if may_have_waited {
            self.clock.forgive_turn();
        }
        self.begin_turn();
    }

    fn begin_turn(&mut self) {
        self.clock.end_turn();
        self.last_news = Instant::now();
    }
}
