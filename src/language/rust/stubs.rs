//! The ways in which a stub can call something that a student wrote. The harness's `call.rs` has what they use.

use super::generics::{Choices, class_type};
use super::outline::{Declaration, Outline};
use super::signature::{Signature, fields};
use super::spelling::{self, identifier};
use super::structs::is_converted;
use super::tokens::Tokens;
use crate::interface::{Entry, Interface, Item, Parameter, Type};
use crate::language::compiled::{Refusal, Stub, Way};

/// One thing that the student may have written for an entry.
struct Callee<'a> {
    /// An expression in which `@` stands for all the arguments, `@1` for the first, and `this` for the receiver.
    template: String,
    /// How they declared it, where we could find that.
    signature: Option<&'a Signature<'a>>,
    /// How it takes the receiver, such as `& mut self`.
    receiver: Tokens<'a>,
    /// How it takes each argument. An object is lent to any that are left out.
    parameters: Vec<Tokens<'a>>,
    /// The type to ask for each argument in. Those left out are inferred.
    types: Vec<String>,
}

impl Callee<'_> {
    /// One whose declaration we have not found.
    fn guess(template: String) -> Self {
        Callee { template, signature: None, receiver: &["&", "mut"], parameters: Vec::new(), types: Vec::new() }
    }
}

/// How an object gets to a callee that takes it by value.
#[derive(Clone, Copy, PartialEq)]
enum Handover {
    Copied,
    Cloned,
    /// Cloned if it can be. Otherwise it is moved, and a later step gets another with the same fields.
    Converted,
    Moved,
}

/// How long what the arguments borrow lasts.
#[derive(Clone, Copy, PartialEq)]
enum Lending {
    ForTheCall,
    /// But for an argument with a `&mut` anywhere in it.
    UnchangedForever,
    Forever,
}

impl Lending {
    fn lender(self) -> &'static str {
        if self == Lending::ForTheCall { "call" } else { "call.forever()" }
    }
}

struct Writer<'a> {
    outline: &'a Outline<'a>,
    interface: &'a Interface,
    entry: Entry<'a>,
    name: String,
}

pub fn for_entry(outline: &Outline, interface: &Interface, entry: Entry) -> Stub {
    let name = spelling::name(entry.item);
    let class = owner_of(entry);
    let declaration = match class {
        Some(class) => outline.member(&class.name, &name),
        None => outline.item(&name),
    };
    let is_class_absent = entry.item.is_class() && outline.item(&entry.item.name).is_none();
    let writer = Writer { outline, interface, entry, name: name.clone() };
    let signature = declaration.and_then(Signature::of_function);
    let callees = writer.callees(declaration, signature.as_ref());
    Stub {
        path: class.map_or(name.clone(), |class| format!("{}::{name}", class.name)),
        name: if is_class_absent { entry.item.name.clone() } else { name },
        wanted: spelling::described(entry, interface),
        declared_at: declaration.map(|it| it.scope.source.place(it.name)),
        ways: callees.iter().flat_map(|callee| writer.ways(callee)).collect(),
        refusal: Refusal::Absent,
    }
}

pub fn for_main(is_run: bool) -> Stub {
    let (name, wanted) = ("main".to_owned(), "`fn main()`".to_owned());
    let way = Way { target: name.clone(), source: "h::exit(crate::main())".to_owned() };
    let ways = if is_run { vec![way] } else { Vec::new() };
    Stub { path: name.clone(), name, wanted, declared_at: None, ways, refusal: Refusal::Absent }
}

impl<'a> Writer<'a> {
    /// The likeliest first.
    fn callees(&self, declaration: Option<&Declaration>, signature: Option<&'a Signature<'a>>) -> Vec<Callee<'a>> {
        let (class, item, name) = (owner_of(self.entry), self.entry.item, &self.name);
        let owner = class.map(|class| class_type(self.outline, class)).unwrap_or_default();
        let path = if class.is_some() { format!("<{owner}>::{name}") } else { self.outline.path(name) };
        let of_trait = declaration.and_then(|it| self.outline.item(it.scope.block?.of_trait));
        let import = of_trait.map(|it| format!("use {} as _;", self.outline.path(it.name))).unwrap_or_default();
        let member = if self.has_receiver() { format!("this.{name}") } else { path.clone() };
        let guess = Callee::guess;

        let mut callees = Vec::new();
        if let Some(signature) = signature {
            let mut choices = Choices::for_call(self.outline, signature);
            let types = choices.parameter_types(item);
            let this = if self.has_receiver() && !signature.receiver.is_empty() { "this, " } else { "" };
            let template = format!("{{ {import} {path}{}({this}@) }}", choices.turbofish());
            let receiver = if signature.receiver.is_empty() { &["&"] } else { signature.receiver };
            callees.push(Callee {
                template,
                signature: Some(signature),
                receiver,
                parameters: signature.parameters.clone(),
                types,
            });
        }
        match item.name.as_str() {
            "__str__" => callees.push(guess("this.to_string()".to_owned())),
            "__getitem__" => {
                callees.push(guess("&this[@]".to_owned()));
                callees.push(Callee { types: vec!["usize".to_owned()], ..guess("&this[@]".to_owned()) });
            }
            "__setitem__" => {
                let indexed = || Callee { parameters: vec![&[], &[]], ..guess("this[@1] = @2".to_owned()) };
                callees.extend([indexed(), Callee { types: vec!["usize".to_owned()], ..indexed() }]);
            }
            _ if item.is_read() => {
                callees.push(Callee { receiver: &["&"], ..guess(format!("{{ {import} &{member} }}")) });
            }
            _ => {}
        }
        // It may come from a macro, or through `Deref`.
        let is_unseen = declaration.is_none_or(|it| it.scope.block.is_some_and(|block| block.owner.is_empty()));
        if is_unseen && !(item.is_class() && self.outline.surely_lacks_new(&item.name)) {
            let usual = |kind| spelling::parameter_type(kind, true, &Interface::default());
            let types = item.parameters().iter().map(|parameter| usual(&parameter.kind)).collect();
            callees.push(guess(format!("{member}(@)")));
            callees.push(Callee { types, ..guess(format!("{member}(@)")) });
        }
        if item.is_class() {
            callees.extend(self.constructors(&owner, declaration.is_some()));
        }
        callees
    }

    /// The ways to make an instance other than by `new`.
    fn constructors(&self, owner: &str, has_new: bool) -> Vec<Callee<'a>> {
        let (class, mut callees) = (self.entry.item, Vec::new());
        let names: Vec<String> = class.parameters().iter().map(|field| identifier(&field.name)).collect();
        if names.is_empty() {
            callees.push(Callee::guess(format!("<{owner}>::default()")));
        }
        // A node's `new` often takes only its value.
        let structure = self.outline.item(&class.name).filter(|_| !has_new || class.is_linked());
        let Some(fields) = structure.map(fields).filter(|it| it.is_empty() == names.is_empty()) else { return callees };
        let written = |name| Some(fields.iter().find(|field| field.name == name)?.written);
        if let Some(parameters) = names.iter().map(written).collect() {
            let given: String = (1..).zip(&names).map(|(at, name)| format!("{name}: @{at}, ")).collect();
            let literal = format!("{} {{ {given} }}", owner.replacen('<', "::<", 1));
            callees.push(Callee { parameters, ..Callee::guess(literal) });
        }
        callees
    }

    fn ways(&self, callee: &Callee) -> Vec<Way> {
        let mut ways: Vec<Way> = Vec::new();
        for handover in self.handovers(callee) {
            for encoding in self.encodings(callee, handover) {
                for lending in [Lending::ForTheCall, Lending::UnchangedForever, Lending::Forever] {
                    let source = format!(
                        "{} let result = (&&&&h::type_of(&result)).settle(result); {encoding}",
                        self.call(callee, handover, lending)
                    );
                    // Most choices make no difference to most calls.
                    if !ways.iter().any(|way| way.source == source) {
                        ways.push(Way { target: callee.template.clone(), source });
                    }
                }
            }
        }
        ways
    }

    fn handovers(&self, callee: &Callee) -> Vec<Handover> {
        let is_changed_itself = callee.signature.is_some_and(|it| it.receiver.starts_with(&["mut", "self"]));
        let takes_objects = self.entry.item.parameters().iter().any(|it| self.class_type(&it.kind).is_some());
        match self.entry.item.result() {
            Type::None if self.gives_self(callee) => vec![Handover::Moved],
            // A builder, which in the interface changes itself. Anything else leaves its receiver as it was.
            _ if self.gives_self(callee) && is_changed_itself && !takes_objects => {
                vec![Handover::Copied, Handover::Moved]
            }
            _ => vec![Handover::Cloned, Handover::Moved],
        }
    }

    /// Statements that leave what the callee gave in `result`.
    fn call(&self, callee: &Callee, handover: Handover, lending: Lending) -> String {
        let parameters = self.entry.item.parameters();
        let arguments =
            (1..).zip(parameters.iter()).map(|(at, each)| self.argument(callee, at, each, handover, lending));
        let arguments: Vec<String> = arguments.collect();
        let mut expression = callee.template.clone();
        for (at, argument) in arguments.iter().enumerate().rev() {
            expression = expression.replace(&format!("@{}", at + 1), argument);
        }
        let call = format!("let result = {};", expression.replace('@', &arguments.join(", ")));
        match self.entry.class.filter(|_| self.has_receiver()) {
            Some(class) => format!("let this = {}; {call}", self.receiver(callee, class, handover, lending)),
            None => call,
        }
    }

    fn argument(
        &self,
        callee: &Callee,
        at: usize,
        parameter: &Parameter,
        handover: Handover,
        lending: Lending,
    ) -> String {
        let Parameter { name, kind, .. } = parameter;
        let written = callee.parameters.get(at - 1).copied().unwrap_or(&["&"]);
        let wanted = callee.types.get(at - 1).map_or("_", String::as_str);
        // A method's changes to an argument can only be read back if the loan ends.
        let mutable_at = written.windows(2).position(|it| it == ["&", "mut"]).filter(|_| !self.entry.item.is_class());
        let is_read_back = mutable_at.is_some_and(|at| at == 0 || lending == Lending::UnchangedForever);
        let is_copied = matches!(kind, Type::Int | Type::Float | Type::Bool) && !written.contains(&"&");
        let lender = if is_read_back || is_copied { Lending::ForTheCall } else { lending }.lender();
        if let Some(class) = self.interface.class(kind).filter(|class| !self.is_wrapped(written, class)) {
            let handover = if self.can_be_converted(class, handover) { Handover::Converted } else { handover };
            return self.object(class, at, written, handover, lender);
        }
        let is_one_shared_borrow =
            matches!(written, ["&", _, ..]) && !written[1..].iter().any(|it| matches!(*it, "&" | "mut"));
        if has_objects(kind) && is_one_shared_borrow && wanted == "_" && lending == Lending::ForTheCall {
            return format!("call.viewed({at}, {name:?})");
        }
        format!("{lender}.argument::<{wanted}>({at}, {name:?})")
    }

    fn receiver(&self, callee: &Callee, class: &Item, handover: Handover, lending: Lending) -> String {
        if self.is_wrapped(callee.receiver, class) {
            return "call.argument(0, \"self\")".to_owned();
        }
        // An object of another class may be a view of the receiver.
        let gives_other = has_objects(&self.entry.item.result()) && !self.gives_self(callee);
        let lender = if gives_other { lending } else { Lending::ForTheCall }.lender();
        let takes_its_like = self.entry.item.parameters().iter().any(|it| it.kind == class.result());
        let may_be_builder = self.gives_self(callee) && !takes_its_like;
        let is_converted = self.can_be_converted(class, handover) && !may_be_builder;
        self.object(class, 0, callee.receiver, if is_converted { Handover::Converted } else { handover }, lender)
    }

    /// The instance at that position, for a callee that takes it as `written`.
    fn object(&self, class: &Item, at: usize, written: Tokens, handover: Handover, lender: &str) -> String {
        let (name, class) = (&class.name, class_type(self.outline, class));
        match handover {
            _ if written.windows(2).any(|it| it == ["&", "mut"]) => format!("{lender}.exclusive::<{class}>({at})"),
            _ if written.contains(&"&") => format!("{lender}.shared::<{class}>({at})"),
            Handover::Copied => format!("*call.shared::<{class}>({at})"),
            Handover::Cloned => format!("Clone::clone(call.given::<{class}>({at}))"),
            Handover::Converted => format!("call.argument::<{class}>({at}, {name:?})"),
            Handover::Moved => format!("call.take::<{class}>({at})"),
        }
    }

    fn can_be_converted(&self, class: &Item, handover: Handover) -> bool {
        handover == Handover::Cloned && is_converted(class, self.interface)
    }

    /// Expressions that make a value of `result`.
    fn encodings(&self, callee: &Callee, handover: Handover) -> Vec<String> {
        let kind = self.entry.item.result();
        let written = callee.signature.map(|it| it.result).unwrap_or_default();
        let takes_self =
            callee.signature.is_some_and(|it| it.receiver.contains(&"self") && !it.receiver.contains(&"&"));
        let is_put_back = self.gives_self(callee) && takes_self && handover == Handover::Moved;
        match (&kind, self.class_type(&kind)) {
            (Type::None, _) if is_put_back => vec!["call.put_back(result); h::Value::None".to_owned()],
            (Type::None, _) if self.gives_self(callee) => vec!["h::Value::None".to_owned()],
            (Type::Named(name), Some(class)) => {
                let unboxed = if written.starts_with(&["Box"]) { "*result" } else { "result" };
                let new = format!("h::object::<{class}>({name:?}, {unboxed})");
                let cloned = format!("h::object({name:?}, <{class} as Clone>::clone(&result))");
                if is_put_back {
                    vec![format!("call.put_back::<{class}>(result)")]
                } else if self.gives_self(callee) && written.contains(&"&") {
                    vec![format!("call.same::<{class}>(result)")]
                } else if self.interface.class(&kind).is_some_and(|class| is_converted(class, self.interface)) {
                    vec![plain_encoding(&kind), new]
                } else if self.entry.item.is_class() {
                    vec![new]
                } else {
                    vec![new, cloned]
                }
            }
            (Type::Str, _) if written.contains(&"Display") => vec!["h::Value::Str(result.to_string())".to_owned()],
            (Type::Optional(inner), _) if written.iter().any(|token| token.contains("Iter")) => {
                vec![format!("result.map_or(h::Value::None, |result| {})", plain_encoding(inner))]
            }
            _ => vec![plain_encoding(&kind)],
        }
    }

    fn has_receiver(&self) -> bool {
        self.entry.class.is_some() && !self.entry.item.is_static()
    }

    /// Whether it is a method that gives its own class, where the interface says that or nothing.
    fn gives_self(&self, callee: &Callee) -> bool {
        let (Some(class), Some(signature)) = (self.entry.class, callee.signature) else { return false };
        let is_self = |token: &&str| *token == "Self" || *token == class.name;
        let is_expected = [Type::None, class.result()].contains(&self.entry.item.result());
        self.has_receiver() && is_expected && signature.result.iter().any(is_self)
    }

    fn class_type(&self, kind: &Type) -> Option<String> {
        Some(class_type(self.outline, self.interface.class(kind)?))
    }

    /// Whether the `written` type has `class` in a pointer or the like, perhaps by an alias.
    fn is_wrapped(&self, written: Tokens, class: &Item) -> bool {
        let is_alias =
            |name: &str| name != class.name && self.outline.item(name).is_some_and(|it| it.keyword == "type");
        let wraps = |token: &&str| ["Box", "Rc", "Arc", "RefCell", "Option"].contains(token) || is_alias(token);
        written.iter().any(wraps) && is_converted(class, self.interface)
    }
}

/// The class that it is a member of, or that it makes.
fn owner_of(entry: Entry<'_>) -> Option<&Item> {
    entry.class.or(entry.item.is_class().then_some(entry.item))
}

fn has_objects(kind: &Type) -> bool {
    !kind.names().is_empty()
}

/// The collection matters only to an iterator, which could stand for any.
fn plain_encoding(kind: &Type) -> String {
    let collection = match kind {
        Type::Set(_) => "set",
        Type::Dict(..) => "dict",
        _ => "list",
    };
    let method = if has_objects(kind) { "keep" } else { "encode" };
    format!("(&&h::type_of(&result)).{method}(result, {collection:?})")
}
