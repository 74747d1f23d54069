//! Keeps what steps have read out of objects in step with those objects, for as long as they hold it.
//!
//! A call is lent the original of a part, where it lies. After each call or assignment, any copy that was changed is
//! written back, and all parts are read again, as their originals may have changed or moved.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::thread;

use crate::classes::try_call;
use crate::held::Held;
use crate::loans::ReadBack;
use crate::part::{Access, Part, Source, read_field};
use crate::value::{Doubt, Field, Instance, Value};
use crate::{items, notes};

#[derive(Default)]
pub struct Parts {
    /// Each comes after the part that its owner is in.
    list: Vec<Part>,
}

impl Parts {
    /// Forgets those that nothing else holds, so that they cost no memory and keep no `Rc` alive.
    pub fn drop_unused(&mut self, operands: &[Held]) {
        for at in (0..self.list.len()).rev() {
            let held = &self.list[at].held;
            let is_operand = operands.iter().any(|operand| operand.is(held));
            if !is_operand && !held.is_watched() {
                self.list.remove(at);
            }
        }
    }

    pub fn read(&mut self, owner: &Rc<Instance>, field: &'static Field) -> thread::Result<Held> {
        if let Some(part) = self.list.iter().find(|part| part.is(owner, field)) {
            return Ok(part.held.clone());
        }
        let held = Held::from(read_field(owner, field)?);
        if held.has_identity() {
            self.add(owner, Source::Field(field), held.clone());
        }
        Ok(held)
    }

    pub fn add(&mut self, owner: &Rc<Instance>, source: Source, held: Held) {
        self.list.push(Part::new(owner, source, held));
    }

    pub fn assign_field(&mut self, owner: Held, field: &'static Field, new: Held) -> thread::Result<()> {
        let result = try_call(field.set, &[owner.value(), new.value()]);
        if let (Ok(_), Some(instance)) = (&result, owner.instance()) {
            // Whoever holds the old value keeps it, and whoever holds the new one now holds the field.
            if let Some(at) = self.list.iter().position(|part| part.is(instance, field)) {
                self.list.remove(at).held.detach();
            }
            if self.is_tied(&new) || new.contains(&owner) {
                new.set_doubt(Some(Doubt::Kept));
            } else if new.is_watched() {
                new.forget_given();
                self.add(instance, Source::Field(field), new);
            }
        }
        result.and(self.settle(&[owner]))
    }

    pub fn assign_item(&mut self, whole: Held, index: Value, new: Held) -> thread::Result<()> {
        let is_in_part = self.list.iter().any(|part| part.held.contains(&whole));
        let would_lie_twice = is_in_part && self.is_tied(&new);
        items::set(&whole, index.clone(), new.clone());
        let mut written = Ok(());
        if would_lie_twice {
            // The owner gets a copy, which is then read into the gap.
            written = self.write_back();
            items::set(&whole, index, Held::NONE);
            whole.mark_changed(false);
            new.set_doubt(Some(Doubt::Kept));
        }
        written.and(self.settle(&[whole]))
    }

    /// A callee cannot be lent both an object and a part of it, so it gets our copy of the part.
    pub fn prepare_call(&mut self, operands: &[Held]) {
        self.drop_unused(operands);
        for part in self.list.iter().filter(|part| self.access(part, operands) != Access::None) {
            let is_operand = |held: &Held| held.any(&mut |it| it.instance().is_some() && part.held.contains(it));
            if matches!(part.source, Source::Field(_)) || operands.iter().any(is_operand) {
                part.held.detach();
            }
        }
    }

    /// Gives what `operand` is, now that the call has given it back.
    pub fn read_back(&mut self, operand: &Held, mut change: ReadBack) -> Held {
        if change.path.is_empty() {
            return self.read_back_whole(operand, change);
        }
        let at = change.path.remove(0);
        // If the collection was passed twice, it may have lost the item by now.
        let Held::Collection(collection) = operand else { return operand.clone() };
        let Some(item) = collection.items.borrow().get(at).cloned() else { return operand.clone() };
        let new = self.read_back(&item, change);
        if !new.is(&item) {
            collection.items.borrow_mut()[at] = new;
            collection.is_changed.set(true);
        }
        operand.clone()
    }

    fn read_back_whole(&mut self, operand: &Held, change: ReadBack) -> Held {
        operand.forget_given();
        if !change.may_differ && operand.instances().iter().any(|it| it.original_at().is_some()) {
            return operand.clone();
        }
        if let (Held::Collection(collection), true) = (operand, change.may_differ) {
            collection.items.borrow().iter().for_each(Held::mark_followed);
        }
        let new = operand.turn_into(change.value);
        if !change.may_differ {
            return new;
        }
        new.mark_changed(true);
        // Through `&mut Option<_>` or `&mut Rc<_>`, the callee can put something else in the field.
        let is_replaced = operand.instance().is_some() && !new.is(operand);
        if let Some(part) = self.list.iter_mut().find(|part| is_replaced && part.held.is(operand)) {
            std::mem::replace(&mut part.held, new.clone()).detach();
            if part.write_back().is_err() {
                notes::not_written_back(part);
            }
        }
        new
    }

    /// Brings every part up to date after an operation on `operands`. It fails if a change could not be written back.
    pub fn settle(&mut self, operands: &[Held]) -> thread::Result<()> {
        operands.iter().for_each(notes::if_changed);
        let written = self.write_back();
        self.read_again(operands);
        operands.iter().for_each(|operand| operand.mark_changed(false));
        for part in &self.list {
            part.owner.is_changed.set(false);
            part.held.mark_changed(false);
        }
        written
    }

    /// Innermost first, since writing to a copy changes that in turn.
    fn write_back(&self) -> thread::Result<()> {
        let mut written = Ok(());
        for part in self.list.iter().rev().filter(|part| part.held.has_changed_copy()) {
            if let Err(payload) = part.write_back() {
                notes::not_written_back(part);
                written = Err(payload);
            }
        }
        written
    }

    fn read_again(&mut self, operands: &[Held]) {
        let has_ended: Vec<bool> = self.list.iter().map(|part| self.has_ended(part, operands)).collect();
        let accesses: Vec<Access> = self.list.iter().map(|part| self.access(part, operands)).collect();
        for (at, mut part) in std::mem::take(&mut self.list).into_iter().enumerate() {
            // A getter that fails must cost only the steps that ask for it.
            let read = AssertUnwindSafe(|| part.read_again(accesses[at]));
            if !has_ended[at] && catch_unwind(read).unwrap_or(false) {
                self.list.push(part);
            } else {
                part.held.part_with();
            }
        }
    }

    /// Whether it cannot be read again, and something else of the same whole was changed.
    fn has_ended(&self, part: &Part, operands: &[Held]) -> bool {
        match part.source {
            Source::Field(_) => false,
            Source::Item { .. } => part.owner.is_changed.get() && !part.held.has_changed_copy(),
            Source::Borrowed => {
                let whole = self.lineage(&part.owner).pop();
                let is_beside = |other: Rc<Instance>| {
                    let mut lineage = self.lineage(&other);
                    let is_within = lineage.iter().any(|it| part.held.contains_instance(it));
                    !is_within && lineage.pop().zip(whole.as_ref()).is_some_and(|(a, b)| Rc::ptr_eq(&a, b))
                };
                let owners = self.list.iter().map(|part| part.owner.clone());
                operands.iter().flat_map(Held::instances).chain(owners).filter(|it| it.is_changed.get()).any(is_beside)
            }
        }
    }

    fn access(&self, part: &Part, operands: &[Held]) -> Access {
        let is_given = |whole: &Rc<Instance>| operands.iter().any(|operand| operand.contains_instance(whole));
        let access = |whole: Rc<Instance>| if whole.is_changed.get() { Access::Changing } else { Access::Reading };
        self.lineage(&part.owner).into_iter().filter(is_given).map(access).max().unwrap_or(Access::None)
    }

    /// Whether `instance` could be changed with no step naming it or what it is a part of.
    pub fn is_in_rc(&self, instance: &Rc<Instance>) -> bool {
        self.lineage(instance).iter().any(|whole| whole.is_shared())
    }

    /// `instance`, what it is a part of, and so on.
    fn lineage(&self, instance: &Rc<Instance>) -> Vec<Rc<Instance>> {
        let mut lineage = vec![instance.clone()];
        for part in self.list.iter().rev() {
            if part.held.contains_instance(&lineage[lineage.len() - 1]) {
                lineage.push(part.owner.clone());
            }
        }
        lineage
    }

    /// Whether anything in `held` is in a part, or has parts of its own.
    fn is_tied(&self, held: &Held) -> bool {
        let is_in = |part: &Part, it: &Held| it.is_instance(&part.owner) || part.held.contains(it);
        held.any(&mut |it| it.has_identity() && self.list.iter().any(|part| is_in(part, it)))
    }
}
