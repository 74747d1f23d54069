//! The ways in which the glue can call something that a student wrote.

use super::types;
use crate::interface::{Interface, Item, Parameter, Shape, Type};

/// How arguments are handed over.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    /// Each type comes from the student's signature.
    Inferred,
    /// For generic parameters, which leave their types open: the interface's are used.
    Typed,
    /// For text that the callee keeps without copying it.
    Forever,
    /// Objects are only borrowed, so one may be both the receiver and an argument.
    Shared,
    /// Objects are taken by value.
    Cloned,
}

/// Function bodies that would call `item`, the likeliest to compile first.
pub fn ways(item: &Item, class: Option<&Item>, interface: &Interface) -> Vec<String> {
    let name = types::identifier(&item.name);
    let owner = class.map_or_else(|| "super".to_owned(), |class| format!("super::{}", class.name));
    let receiver = (class.is_some() && !item.is_static()).then_some(owner.as_str());
    let target = if receiver.is_some() { format!("__this.{name}") } else { format!("{owner}::{name}") };
    let parameters = item.parameters();
    let result = item.result();
    let templates = match &item.shape {
        Shape::Class(_) => vec![format!("{target}::new(@)")],
        _ if item.name == "__str__" => vec!["__this.to_string()".to_owned()],
        _ if item.is_read() => vec![format!("&{target}"), format!("{target}()")],
        _ => vec![format!("{target}(@)")],
    };
    let passings = if parameters.iter().any(|parameter| interface.class(&parameter.kind).is_some()) {
        &[Passing::Shared, Passing::Inferred, Passing::Cloned][..]
    } else {
        &[Passing::Inferred, Passing::Typed, Passing::Forever][..if parameters.is_empty() { 1 } else { 3 }]
    };
    let call = Call { receiver, parameters: &parameters, result: &result, interface };
    let mut ways: Vec<String> =
        templates.iter().flat_map(|template| passings.iter().map(|passing| call.body(template, *passing))).collect();
    if item.is_class() {
        let fields: String = parameters
            .iter()
            .enumerate()
            .map(|(at, field)| format!("{}: @{at}, ", types::identifier(&field.name)))
            .collect();
        let literal =
            if parameters.is_empty() { format!("{target}::default()") } else { format!("{target} {{ {fields} }}") };
        ways.push(call.body(&literal, Passing::Inferred));
    }
    ways
}

struct Call<'a> {
    /// The type of `self`, for a method.
    receiver: Option<&'a str>,
    parameters: &'a [Parameter],
    result: &'a Type,
    interface: &'a Interface,
}

impl Call<'_> {
    /// A body that evaluates `template`, in which `@` stands for all the arguments and `@0` for the first.
    fn body(&self, template: &str, passing: Passing) -> String {
        let (borrow, reference) = if passing == Passing::Shared { ("shared", "&*") } else { ("instance", "&mut *") };
        let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
        if passing == Passing::Forever {
            before += "let __args = &*__args.to_vec().leak(); ";
        }
        for (at, Parameter { name, kind, .. }) in self.parameters.iter().enumerate() {
            if let Some(class) = self.interface.class(kind) {
                let object =
                    format!("h::{borrow}::<super::{}>(__args.get({at}).unwrap_or(&h::Value::None))?", class.name);
                before += &format!(
                    "let mut __s{at} = {object}{}; ",
                    if passing == Passing::Cloned { ".clone()" } else { "" }
                );
                after += "__changed.push(::core::option::Option::None); ";
                arguments.push(format!("{}__s{at}", if passing == Passing::Cloned { "" } else { reference }));
            } else {
                let explicit = if passing == Passing::Typed {
                    format!("::<{}>", types::parameter(kind, true))
                } else {
                    String::new()
                };
                before += &format!("let mut __s{at} = ::core::default::Default::default(); ");
                after += &format!("__changed.push(h::Slot::changed(&__s{at})); ");
                arguments.push(format!("h::argument{explicit}(&mut __s{at}, __args, {at}, {name:?})?"));
            }
        }
        before.extend(self.receiver.map(|owner| {
            format!("let mut __guard = h::{borrow}::<{owner}>(__this)?; let __this = {reference}__guard; ")
        }));
        let numbered = arguments
            .iter()
            .enumerate()
            .rev()
            .fold(template.to_owned(), |text, (at, argument)| text.replace(&format!("@{at}"), argument));
        let expression = numbered.replace('@', &arguments.join(", "));
        let encode = if let Some(class) = self.interface.class(self.result) {
            format!("h::object::<super::{0}>({0:?}, __result)", class.name)
        } else {
            "h::ToValue::to_value(&__result)".to_owned()
        };
        format!(
            "{before}let __out = (&&&&h::Returned::new({expression})).unwrap_result().map(|__result| {encode}); {after}__out"
        )
    }
}
