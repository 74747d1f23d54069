//! Values that are more than literals: objects, lists and trees of nodes, enum members and Python's standard values.

use super::expand::{Expander, StepError, within_limits};
use super::names;
use crate::interface::{Item, Type};
use crate::syntax::Node;
use crate::text;
use crate::value::nodes::forward_links;
use crate::value::{Form, Kind, Nodes, Object, Standard, Value};

impl<'a> Expander<'a> {
    /// The value that the call `node` describes, if it is not one of the submission's.
    pub(super) fn described(&mut self, node: &Node) -> Result<Option<Value>, StepError> {
        let Node::Call(callee, plain, keywords) = node else { return Ok(None) };
        let Node::Name(name) = &**callee else { return Ok(None) };
        if self.is_expecting
            && let Some(class) = self.interface.item(name).filter(|item| item.is_class())
        {
            let fields = fields_given(class, plain, keywords)?;
            let fields =
                fields.into_iter().map(|(name, node)| Ok((name, self.constant(&node)?))).collect::<Result<_, _>>()?;
            return Ok(Some(Value::Object(Box::new(Object {
                class: name.clone(),
                form: Form::Fields(fields),
                base: None,
            }))));
        }
        // After an arrow, nothing of the submission's could be meant.
        let is_ours = self.known.is_free(name) || (self.is_expecting && names::is_ours(name));
        if !is_ours || self.names.contains_key(name) {
            return Ok(None);
        }
        match (name.as_str(), Standard::named(name)) {
            ("linked" | "tree", _) => self.nodes(name, node).map(Some),
            (_, Some(standard)) => self.standard(standard, plain, keywords).map(Some),
            _ => Ok(None),
        }
    }

    /// `owner.name` as an expected member of an enum.
    pub(super) fn member(&self, owner: &Node, name: &str) -> Result<Option<Value>, StepError> {
        let Node::Name(class) = owner else { return Ok(None) };
        let is_enum = match self.interface.item(class) {
            _ if !self.is_expecting || self.names.contains_key(class) => false,
            Some(item) if item.is_enum() && !item.members().is_empty() && item.member(name).is_none() => {
                let help = text::suggest(name, item.members().iter().map(|member| member.name.as_str()));
                return Err(StepError::new(format!("`{class}` has no member `{name}`"), help));
            }
            Some(item) => item.is_enum(),
            None => {
                (self.interface.items.is_empty() || self.interface.declares(class))
                    && class.starts_with(char::is_uppercase)
            }
        };
        let member = Object { class: class.clone(), form: Form::Member(name.to_owned()), base: None };
        Ok(is_enum.then(|| Value::Object(member.into())))
    }

    fn standard(
        &mut self,
        standard: Standard,
        plain: &[Node],
        keywords: &[(String, Node)],
    ) -> Result<Value, StepError> {
        let plain = plain.iter().map(|node| self.constant(node)).collect::<Result<_, _>>()?;
        let keyword = |(name, node): &(String, Node)| Ok((name.clone(), self.constant(node)?));
        let keywords: Vec<_> = keywords.iter().map(keyword).collect::<Result<_, StepError>>()?;
        let message = || format!("this is not a {} that the grader can hold", standard.name());
        standard
            .make(plain, &keywords)
            .map_err(|_| StepError::beyond_us(message(), format!("write {}", standard.usage())))
    }

    fn nodes(&mut self, shape: &str, call: &Node) -> Result<Value, StepError> {
        let misused =
            || StepError::new(format!("`{shape}` takes a class and a list"), format!("write {shape}(Node, [1, 2, 3])"));
        let Some((_, [Node::Name(name), values])) = call.as_call() else { return Err(misused()) };
        let class = self.interface.item(name).filter(|class| class.is_linked()).ok_or_else(|| {
            let help = format!(
                "in `interface`, give it a field for its value and then its links, such as `next: {name} | None`"
            );
            StepError::new(format!("`{name}` is not a class of nodes"), help)
        })?;
        let fields: Vec<String> = class.fields().map(|field| field.name).collect();
        if (forward_links(&fields).len() == 1) != (shape == "linked") {
            let other = if shape == "linked" { "tree" } else { "linked" };
            return Err(StepError::new(
                format!("`{name}` has the wrong number of links for `{shape}`"),
                format!("use `{other}`"),
            ));
        }
        let Value::Items(Kind::List | Kind::Tuple, values) = self.constant(values)? else { return Err(misused()) };
        let orphan = |at| {
            StepError::new(
                format!("item {at} of this tree has no parent"),
                "list it in level order, with None for a missing child",
            )
        };
        within_limits(Nodes::build(name, fields, values.into()).map_err(orphan)?)
    }
}

/// The fields that an expected `class(plain, keywords)` speaks of.
pub(super) fn fields_given(
    class: &Item,
    plain: &[Node],
    keywords: &[(String, Node)],
) -> Result<Vec<(String, Node)>, StepError> {
    let (name, fields) = (&class.name, class.fields().map(|field| field.name).collect::<Vec<_>>());
    if fields.is_empty() || class.is_enum() {
        let help = if class.is_enum() {
            format!("write {name}.MEMBER")
        } else {
            "annotate them in `interface`, as in `x: int`".to_owned()
        };
        return Err(StepError::new(format!("`{name}` has no fields to compare"), help));
    }
    if plain.len() > fields.len() {
        return Err(StepError::new(
            format!("`{name}` has only {}", text::count(fields.len(), "field")),
            text::listed(&fields),
        ));
    }
    let mut given: Vec<(String, Node)> = fields.iter().cloned().zip(plain.iter().cloned()).collect();
    if keywords.is_empty() && !plain.is_empty() {
        given.extend(
            class.fields().skip(plain.len()).filter_map(|field| Some((field.name, no_more(class, &field.kind)?))),
        );
    }
    for (keyword, node) in keywords {
        match fields.iter().position(|field| field == keyword) {
            Some(at) if at < plain.len() => return Err(StepError::new(format!("`{keyword}` is given twice"), "")),
            Some(_) => given.push((keyword.clone(), node.clone())),
            None => {
                let help = text::suggest(keyword, fields.iter().map(String::as_str));
                return Err(StepError::new(format!("`{name}` has no field `{keyword}`"), help));
            }
        }
    }
    given.sort_by_key(|(name, _)| fields.iter().position(|field| field == name));
    Ok(given)
}

/// What a field of this `kind` holds where no more of its `class` follow, so that `Node(1)` is a list of one.
fn no_more(class: &Item, kind: &Type) -> Option<Node> {
    let is_own = |inner: &Type| matches!(inner, Type::Named(name) if *name == class.name);
    match kind {
        Type::Optional(inner) if is_own(inner) => Some(Node::Literal(Value::None)),
        Type::List(inner) if is_own(inner) => Some(Node::Items(Kind::List, Vec::new())),
        _ => None,
    }
}
