//! The way to call C. Its variables are declared with the student's own types, and `harness/c.c` fills them in.

use std::fmt::Write;

use super::arguments::{self, Given};
use super::lookup::Found;
use super::outline::Kind;
use super::sources::Sources;
use super::spelling::{list_depth, unwrapped};
use super::stubs::{self, Plan, Purpose};
use super::tokens::{Token, contains, past_group};
use crate::interface::{Entry, Interface, Item, Type};
use crate::text;

const TYPE_WORDS: [&str; 10] =
    ["int", "long", "short", "char", "float", "double", "unsigned", "signed", "bool", "const"];
const LENGTH_WORDS: [&str; 5] = ["len", "count", "size", "num", "used"];

pub struct CStubs<'s> {
    pub sources: &'s Sources<'s>,
    pub interface: &'s Interface,
}

impl<'s> CStubs<'s> {
    pub fn plan(&self, purpose: Purpose) -> Plan<'s> {
        let Entry { class, item } = purpose.entry();
        let declared = match class {
            Some(class) => self.field(class, item),
            None if item.is_class() => self.sources.class(&item.name),
            None => self.global(item),
        };
        let mut plan = Plan { declared, ways: Vec::new() };
        let Some(theirs) = declared else { return plan };
        let source = match (purpose, class) {
            (_, Some(class)) => self.access(class, item, theirs, matches!(purpose, Purpose::Setter(_))),
            (Purpose::NodeMaker(_), _) => {
                Some(format!("return _grade_set_field({}, 0, _grade_given[1]);", self.made(item)))
            }
            // One whose fields are out of sight is made only by the student's own functions.
            _ if item.is_class() && !self.is_complete(theirs) => None,
            _ if item.is_class() => {
                stubs::filling_in(item).map(|rest| format!("_grade_value *_grade_made = {};\n{rest}", self.made(item)))
            }
            _ if item.is_read() => {
                Some(format!("__auto_type _grade_result = {};\n{}", theirs.name, self.returning(&item.result(), &[])))
            }
            _ => self.call(item, theirs),
        };
        if let Some(source) = source {
            plan.add(theirs, source);
        }
        plan
    }

    /// Its definition names its parameters, which a prototype need not.
    fn global(&self, item: &Item) -> Option<Found<'s>> {
        let found = self.sources.global(&item.name, self.interface);
        let first = *found.first()?;
        let definitions = found.into_iter().filter(|other| other.has_body && other.name == first.name);
        // Each branch of an `#ifdef` may have one.
        Some(definitions.min_by_key(|definition| self.call(item, definition).is_none()).unwrap_or(first))
    }

    fn field(&self, class: &Item, field: &Item) -> Option<Found<'s>> {
        self.sources.members(self.sources.class(&class.name)?, &field.name, Kind::Variable).first().copied()
    }

    fn is_complete(&self, class: Found<'s>) -> bool {
        let in_sight =
            self.sources.seen_from(&[&[self.sources.entry], &self.sources.out_of_sight(self.interface)[..]].concat());
        self.sources.fields(class).next().is_some() && in_sight.contains(&class.file)
    }

    fn struct_type(&self, name: &str) -> String {
        match self.sources.class(name) {
            Some(class) if class.kind == Kind::Class => format!("{} {}", class.before[0].text, class.name),
            Some(alias) if contains(alias.before, "*") => format!("__typeof__(*({})0)", alias.name),
            Some(alias) => alias.name.to_owned(),
            None => format!("struct {name}"),
        }
    }

    fn made(&self, class: &Item) -> String {
        let number = stubs::class_number(self.interface, &class.name);
        format!("_grade_new_struct({number}, sizeof({}))", self.struct_type(&class.name))
    }

    /// The address of `place` and its layout, as arguments.
    fn described(&self, kind: &Type, place: &str) -> String {
        match unwrapped(kind) {
            Type::Str => format!("&{place}, _GRADE_STRING({place})"),
            Type::Named(name) => {
                let number = stubs::class_number(self.interface, name);
                format!("&{place}, _GRADE_INSTANCE({place}, {}, {number})", self.struct_type(name))
            }
            kind => format!("&{place}, _GRADE_NUMBER({place}, {})", u8::from(*kind == Type::Bool)),
        }
    }

    /// A statement that puts `value` in `place`.
    fn put(&self, kind: &Type, place: &str, value: &str) -> String {
        if let Some(number) = nullable_number(kind) {
            let put = self.put(number, &format!("{place}[0]"), value);
            return format!("if (_grade_point(&{place}, sizeof {place}[0], {value})) {put}");
        }
        let Type::List(item) = unwrapped(kind) else {
            return format!("_grade_put({}, {value});\n", self.described(kind, place));
        };
        let (at, count) = (format!("_grade_at{}", list_depth(kind)), format!("_grade_count{}", list_depth(kind)));
        let room =
            format!("_grade_make_room(&{place}, _GRADE_IS_ARRAY({place}), sizeof {place}, sizeof {place}[0], {value})");
        let each = self.put(item, &format!("{place}[{at}]"), &format!("_grade_item({value}, {at})"));
        format!("for (_grade_size {at} = 0, {count} = {room}; {at} < {count}; {at}++) {each}")
    }

    /// A statement that has the list `value` follow what has been done to `place`.
    fn take_back(&self, item: &Type, place: &str, value: &str) -> String {
        let depth = list_depth(item);
        let (at, list) = (format!("_grade_at{depth}"), format!("_grade_list{depth}"));
        let (each, old) = (format!("{place}[{at}]"), format!("_grade_item({value}, {at})"));
        let every = format!("for (_grade_size {at} = 0; {at} < {value}->count; {at}++)");
        if let Type::List(inner) = unwrapped(item) {
            return format!("{every} {}", self.take_back(inner, &each, &old));
        }
        let now = match nullable_number(item) {
            Some(_) => self.got("_grade_get", item, &each, &[]),
            None => format!("_grade_get_back({}, {old})", self.described(item, &each)),
        };
        format!(
            "if ({value}->kind != _GRADE_NONE && _grade_is_shared({value})) {{\n\
             _grade_value *{list} = _grade_of_items(_GRADE_LIST, {value}->count);\n\
             {every} {list}->items[{at}] = {now};\n\
             _grade_replace({value}, {list});\n}}\n"
        )
    }

    /// An expression for the value of what is in `place`. A list has the first of `lengths`, and its rows the second.
    fn got(&self, get: &str, kind: &Type, place: &str, lengths: &[&str]) -> String {
        let or_none = |value: String| format!("({place} ? {value} : _grade_new(_GRADE_NONE))");
        if let Some(number) = nullable_number(kind) {
            return or_none(format!("(_grade_hold({place}), {})", self.got(get, number, &format!("{place}[0]"), &[])));
        }
        let (Type::List(item), [length, widths @ ..]) = (unwrapped(kind), lengths) else {
            return format!("{get}({})", self.described(kind, place));
        };
        let (at, list) = (format!("_grade_at{}", list_depth(kind)), format!("_grade_list{}", list_depth(kind)));
        let each = self.got("_grade_get", item, &format!("{place}[{at}]"), widths);
        let value = format!(
            "({{ _grade_value *{list} = _grade_of_items(_GRADE_LIST, {length});\n\
             for (_grade_size {at} = 0; {at} < {list}->count; {at}++) {list}->items[{at}] = {each};\n\
             {list}; }})"
        );
        if matches!(kind, Type::Optional(_)) { or_none(value) } else { value }
    }

    /// Statements that return the value of `_grade_result`.
    fn returning(&self, kind: &Type, lengths: &[&str]) -> String {
        let hold = if list_depth(kind) > 0 { "_grade_hold(_grade_result);\n" } else { "" };
        format!("{hold}return {};", self.got("_grade_get_result", kind, "_grade_result", lengths))
    }

    fn access(&self, class: &Item, field: &Item, theirs: Found<'s>, is_setter: bool) -> Option<String> {
        let (kind, spelled) = (field.result(), self.struct_type(&class.name));
        let mut source = format!("{spelled} *_grade_self = _grade_to_object(_grade_given[0]);\n");
        let place = format!("_grade_self->{}", theirs.name);
        let length = if list_depth(&kind) > 0 {
            format!("_grade_self->{}", self.length_of(class, theirs)?)
        } else {
            String::new()
        };
        if !is_setter {
            return Some(format!("{source}return {};", self.got("_grade_get", &kind, &place, &[&length])));
        }
        source.push_str(&self.put(&kind, &place, "_grade_given[1]"));
        if !length.is_empty() {
            let _ = writeln!(source, "{length} = _grade_given[1]->count;");
        }
        Some(source + "return _grade_new(_GRADE_NONE);")
    }

    /// The field that has the length of `list`: the nearest that is named like one, or else the next.
    fn length_of(&self, class: &Item, list: Found<'s>) -> Option<&'s str> {
        let fields: Vec<Found> = self.sources.fields(self.sources.class(&class.name)?).collect();
        let own = fields.iter().position(|field| field.name == list.name)?;
        let rank = |(at, field): &(usize, &Found)| {
            let name: String = text::folded_chars(field.name).collect();
            let word = LENGTH_WORDS.iter().position(|word| name.contains(word) && !name.contains("max"));
            let list_name: String = text::folded_chars(list.name).collect();
            (!name.contains(&list_name), word.unwrap_or(usize::MAX), *at < own, at.abs_diff(own))
        };
        let others = fields
            .iter()
            .enumerate()
            .filter(|(at, field)| *at != own && field.before.last().is_some_and(|it| it.text != "*"));
        others.min_by_key(rank).map(|(_, field)| field.name)
    }

    fn call(&self, item: &Item, theirs: Found) -> Option<String> {
        let (wanted, result) = (item.parameters(), item.result());
        let inputs = theirs.parameters.len().checked_sub(list_depth(&result))?;
        let (declared, outputs) = theirs.parameters.split_at(inputs);
        let (mut before, mut after, mut names) = (String::new(), String::new(), Vec::new());
        let is_a_function = theirs.kind == Kind::Function;
        if is_a_function && !theirs.has_body {
            let complaint = stubs::quoted(&format!("`{}` is declared, but is not defined anywhere", theirs.name));
            let _ = writeln!(before, "_grade_demand_definition({}, {complaint});", theirs.name);
        }
        for (position, (given, parameter)) in
            arguments::arrange(&wanted, declared)?.into_iter().zip(declared).enumerate()
        {
            let (name, Given::Value(at) | Given::Length(at) | Given::Width(at)) = (format!("_grade_{position}"), given);
            let value = format!("_grade_given[{}]", at + 1);
            let spelled = match &parameter[..] {
                // In the old style, a parameter with no type is an `int`.
                [name] if theirs.has_body && !TYPE_WORDS.contains(&name.text) => "int".to_owned(),
                _ => format!("__typeof__({})", type_of(parameter)),
            };
            let _ = match contains(parameter, "[") {
                true => writeln!(before, "{spelled} {name};"),
                false => writeln!(before, "_GRADE_PLAIN(*({spelled} *)0) {name};"),
            };
            before.push_str(&match given {
                Given::Value(_) => self.put(&wanted[at].kind, &name, &value),
                Given::Length(_) => {
                    self.put(&Type::Int, &name, &format!("_grade_of_integer(_GRADE_INT, {value}->count)"))
                }
                Given::Width(_) if arguments::is_pointer(parameter) => {
                    self.put(&Type::List(Type::Int.into()), &name, &format!("_grade_widths({value})"))
                }
                Given::Width(_) => self.put(&Type::Int, &name, &format!("_grade_width({value})")),
            });
            if let (Given::Value(_), Type::List(inner)) = (given, unwrapped(&wanted[at].kind)) {
                after.push_str(&self.take_back(inner, &name, &value));
            }
            // A later one may go by it, as `int rows[][width]` does.
            let later = &declared[position + 1..];
            let is_a_bound = |own: &&Token| later.iter().any(|it| contains(it, "[") && contains(it, own.text));
            if let Some(own) = parameter.last().filter(|own| own.is_name()).filter(is_a_bound) {
                let _ = writeln!(before, "__auto_type {} = {name};", own.text);
            }
            names.push(name);
        }
        for (at, output) in outputs.iter().enumerate() {
            let _ = writeln!(before, "_GRADE_PLAIN(*({})0) _grade_out{at} = 0;", type_of(output));
            names.push(format!("&_grade_out{at}"));
        }
        // The rows have an array of widths, which may come before their number, or else one width.
        let widths = outputs.iter().position(|output| output.iter().filter(|token| token.text == "*").count() > 1);
        let lengths = match widths {
            Some(0) => ["_grade_out1", "_grade_out0[_grade_at2]"],
            Some(_) => ["_grade_out0", "_grade_out1[_grade_at2]"],
            None => ["_grade_out0", "_grade_out1"],
        };
        if let Some(at) = widths {
            let _ = writeln!(after, "_grade_hold(_grade_out{at});");
        }
        if stubs::frees_its_argument(&item.name) && !wanted.is_empty() {
            before.push_str("_grade_release(_grade_given[1]);\n");
            after.clear();
        }
        let call = format!("{}({});\n", theirs.name, names.join(", "));
        if result == Type::None {
            return Some(format!("{before}{call}{after}return _grade_new(_GRADE_NONE);"));
        }
        let check = if is_a_function { format!("_GRADE_CHECK_ENDING({});\n", theirs.name) } else { String::new() };
        Some(format!("{before}__auto_type _grade_result = {call}{check}{after}{}", self.returning(&result, &lengths)))
    }
}

/// The kind of number, if it is one that may be `None`. That takes a pointer.
fn nullable_number(kind: &Type) -> Option<&Type> {
    let Type::Optional(number) = kind else { return None };
    matches!(**number, Type::Bool | Type::Int | Type::Float).then_some(number)
}

/// A parameter's type, with no name in it. An array's is that of the pointer that it really is.
fn type_of(parameter: &[Token]) -> String {
    let open = parameter.iter().position(|token| token.text == "[");
    let (mut head, after) = match open {
        Some(open) => (&parameter[..open], &parameter[past_group(parameter, open)..]),
        None => (parameter, &[][..]),
    };
    if let [start @ .., previous, last] = head {
        let is_the_type =
            matches!(previous.text, "struct" | "enum" | "union") || (previous.text == "const" && start.is_empty());
        if last.is_name() && !TYPE_WORDS.contains(&last.text) && !is_the_type {
            head = &head[..head.len() - 1];
        }
    }
    let words = |tokens: &[Token]| {
        tokens.iter().map(|token| token.text).filter(|word| *word != "register").collect::<Vec<_>>().join(" ")
    };
    if open.is_some() { format!("{} (*){}", words(head), words(after)) } else { words(head) }
}
