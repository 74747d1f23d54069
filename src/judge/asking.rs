//! Puts one case to the reference solution.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::answers::{CaseAnswers, StepAnswer, StepResult};
use super::conversation::Interactor;
use super::given::Given;
use super::outputs::Ended;
use super::program;
use super::ungraded::Ungraded;
use crate::call::Action;
use crate::interface::Interface;
use crate::language::{Cause, Code, Raised, Reply, Session, StepOutput, Task};
use crate::outcome::failure::Channel;
use crate::sandbox::{Ending, Limit, Limits};
use crate::spec::{self, Case, Expect, Output, Prints, Problem, Rule, Run, Step};
use crate::text;

const MEDDLED: &str = "it wrote to the grader's channel";

pub struct Asking<'a, 's> {
    pub problem: &'a Problem,
    pub rule: &'a Rule,
    pub session: &'a mut Session<'s>,
    pub interactor: Option<Interactor<'a>>,
}

impl Asking<'_, '_> {
    pub fn ask(&mut self, case: &Case) -> Result<CaseAnswers, Ungraded> {
        let given = Given::read(self.problem, self.rule, case)?;
        let (steps, raised) = match case.run {
            Run::Steps(_) => (self.take_steps(case.steps(), &given)?, None),
            Run::Program { .. } => (Vec::new(), self.run_program(case, &given)?),
        };
        let ended = Ended { session: self.session, raised: raised.as_deref() };
        let asking = case.outputs.iter().filter(|(_, output)| matches!(output, Output::Reference));
        let outputs = asking.map(|(channel, _)| output_to(channel, ended)).collect::<Result<_, _>>()?;
        Ok(CaseAnswers { steps, outputs })
    }

    /// Whether it is fast enough is for `check` to say.
    fn limits(&self) -> Limits {
        Limits { time: self.rule.limits.time * 2, ..self.rule.limits }
    }

    /// Gives the error that it ended with, if that was meant.
    fn run_program(&mut self, case: &Case, given: &Given) -> Result<Option<Box<Raised>>, Ungraded> {
        let finish = program::run_to_its_end(self.session, case, given, self.limits(), self.interactor)?;
        match &finish.raised {
            _ if finish.objection(case).is_some() => Err(Ungraded::Reference("its conversation goes wrong".to_owned())),
            _ if finish.is_as_expected(case) => Ok(finish.raised),
            Some(raised) if raised.cause != Cause::Exit => {
                Err(Ungraded::Reference(format!("it fails with {}", raised.kind)))
            }
            _ => Err(self.stopped(finish.ending)),
        }
    }

    fn take_steps(&mut self, steps: &[Arc<Step>], given: &Given) -> Result<Vec<StepAnswer>, Ungraded> {
        let (code, interface) = (self.session.code, &self.problem.interface);
        let lowered = spec::lowered(steps, interface, code.language.conventions().calls)?;
        let actions: Vec<Action> = lowered.into_iter().map(Action::Step).collect();
        let request = given.request(Task::Steps(&actions), self.limits());
        let (mut answers, mut loaded, mut trouble) = (Vec::new(), false, None);
        let run = self.session.run(&request, &mut |reply, output| {
            match (reply, steps.get(answers.len())) {
                (Reply::Loaded, _) if !loaded => loaded = true,
                _ if !loaded => trouble = Some("it does not load".to_owned()),
                (reply, Some(step)) => match (result_of(step, reply, code, interface), printed_by(step, output)) {
                    (Ok(result), Ok(printed)) => answers.push(StepAnswer(result, printed)),
                    (Err(reason), _) | (_, Err(reason)) => trouble = Some(reason),
                },
                (_, None) => trouble = Some(MEDDLED.to_owned()),
            }
            if trouble.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        match (trouble, run.ending) {
            (None, Ending::Answered { .. }) if answers.len() == steps.len() => Ok(answers),
            (Some(trouble), _) => Err(Ungraded::Reference(trouble)),
            (None, ending) => Err(self.stopped(ending)),
        }
    }

    fn stopped(&self, ending: Ending) -> Ungraded {
        Ungraded::Reference(match ending {
            Ending::Exceeded(Limit::Time) => {
                format!("it was still running after {} ms", self.limits().time.as_millis())
            }
            Ending::Exceeded(Limit::Output | Limit::Scratch) => "it wrote too much".to_owned(),
            Ending::Exited(status) => format!("it exited, with status {status}"),
            Ending::Signalled(_) | Ending::Exceeded(_) => "it crashed, or ran out of memory".to_owned(),
            _ => MEDDLED.to_owned(),
        })
    }
}

fn output_to(channel: &Channel, ended: Ended) -> Result<Arc<[u8]>, Ungraded> {
    match (ended.read(channel)?, channel) {
        (Ok(output), _) => Ok(output.without_prompts().into()),
        (Err(_), Channel::File(name)) => Err(Ungraded::Reference(format!("it does not write {name}"))),
        (Err(_), _) => Err(Ungraded::Reference("its output cannot be read".to_owned())),
    }
}

fn printed_by(step: &Step, output: &StepOutput) -> Result<Option<String>, String> {
    let Some(Prints::Reference) = step.prints else { return Ok(None) };
    let printed = output.read().map_err(|error| error.to_string())?.without_prompts();
    Ok(Some(String::from_utf8_lossy(&printed).trim_end().to_owned()))
}

fn result_of(step: &Step, reply: Reply, code: &Code, interface: &Interface) -> Result<Option<StepResult>, String> {
    let call = || text::clip(&step.call(), 100);
    let is_an_answer = |raised: &Raised| {
        raised.cause == Cause::Raised || (raised.cause == Cause::Accident && !raised.types.is_empty())
    };
    match (reply, &step.expect) {
        (Reply::Value(value), Some(Expect::Reference)) if value.is_data() => Ok(Some(StepResult::Gives(value))),
        (Reply::Value(_), Some(Expect::Reference)) => Err(format!(
            "what it gives for {} cannot be compared: it is neither a plain value, nor of a class that has fields in `interface`",
            call()
        )),
        (Reply::Raised(raised), Some(Expect::Reference)) if is_an_answer(&raised) => {
            Ok(Some(StepResult::Raises(public_type(&raised, code, interface))))
        }
        (Reply::Raised(_), Some(Expect::Raises { .. })) | (Reply::Value(_) | Reply::Done, _) => Ok(None),
        (Reply::Raised(raised), _) => Err(format!("it fails on {} with {}", call(), raised.kind)),
        _ => Err(MEDDLED.to_owned()),
    }
}

/// Students cannot be expected to raise a class that only the reference knows of.
fn public_type(raised: &Raised, code: &Code, interface: &Interface) -> String {
    let source = code.text(&code.entry).unwrap_or_default();
    let is_private = |name: &str| {
        text::words(&source).zip(text::words(&source).skip(1)).any(|pair| pair == ("class", name))
            && interface.item(name).is_none()
    };
    raised.types.iter().find(|name| !is_private(name)).cloned().unwrap_or_else(|| "Exception".to_owned())
}
