//! Ties what a call returned to what it was given, where the one is a part of the other.

use std::rc::Rc;

use crate::held::{Held, look_of};
use crate::part::Source;
use crate::parts::Parts;
use crate::value::{Doubt, Instance, Value};

/// A call that has ended.
pub struct Returned<'a> {
    pub stub: usize,
    /// The receiver and the arguments, as they now are.
    pub operands: &'a [Held],
    /// The one object that a reference could point into, if that lay still throughout.
    pub lender: Option<Rc<Instance>>,
    /// Whether a name is to stand for the result, which must then outlast changes to its owner.
    pub is_bound: bool,
}

impl Returned<'_> {
    pub fn tie(&self, result: Held, parts: &mut Parts) -> Held {
        if self.operands.iter().any(|operand| operand.is(&result)) {
            return result;
        }
        let mut borrowed = result.instances();
        borrowed.retain(|instance| instance.original_at().is_some());
        let alone = result.instance().filter(|_| !borrowed.is_empty());
        if let Some(known) = alone.and_then(|it| self.in_fields(it, parts).or_else(|| self.in_operands(it))) {
            return Value::Object(known).into();
        }
        if !borrowed.is_empty() {
            let references =
                Held::collection("list", borrowed.into_iter().map(|it| Value::Object(it).into()).collect());
            match self.lender.as_ref().filter(|lender| !parts.is_in_rc(lender)) {
                Some(lender) => parts.add(lender, Source::Borrowed, references),
                None => references.part_with(),
            }
        }
        self.tie_copy(&result, parts);
        result
    }

    fn in_fields(&self, borrowed: &Instance, parts: &mut Parts) -> Option<Rc<Instance>> {
        let lender = self.lender.as_ref().filter(|lender| self.is_bound || parts.is_in_rc(lender))?;
        let fields = lender.class.fields.iter().filter_map(|field| parts.read(lender, field).ok());
        fields.flat_map(|held| held.instances()).find(|it| it.is(borrowed))
    }

    /// The objects of a collection were moved for the call, so they are known only by what they hold.
    fn in_operands(&self, borrowed: &Rc<Instance>) -> Option<Rc<Instance>> {
        if let Some(same) = self.operands.iter().filter_map(Held::instance).find(|it| it.is(borrowed)) {
            return Some(same.clone());
        }
        if self.lender.is_some() || borrowed.class.fields.is_empty() {
            return None;
        }
        borrowed.original.set(None);
        let look = |instance: &Rc<Instance>| look_of(Value::Object(instance.clone()));
        let wanted = look(borrowed);
        let mut alike = self.operands.iter().flat_map(Held::instances).filter(|it| look(it) == wanted);
        alike.next().filter(|_| alike.next().is_none())
    }

    /// A change to a copy can only be put back if it came from `__getitem__`.
    fn tie_copy(&self, result: &Held, parts: &mut Parts) {
        let Some(receiver) = self.operands[0].instance() else { return };
        match (receiver.class.indexing.as_ref().filter(|it| it.get == self.stub), result) {
            (_, Held::Single(_)) if !result.instance().is_some_and(|it| it.is_detached()) => {}
            (Some(indexing), _) => {
                let source = Source::Item { set: indexing.set, index: self.operands[1].value() };
                parts.add(receiver, source, result.clone());
            }
            (None, Held::Collection(collection)) => collection.doubt.set(Some(Doubt::Returned)),
            (None, Held::Single(_)) => {}
        }
    }
}
