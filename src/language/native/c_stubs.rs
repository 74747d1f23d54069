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
                Some(format!("return grade_set_field({}, 0, grade_given[1]);", self.made(item)))
            }
            // One whose fields are out of sight is made only by the student's own functions.
            _ if item.is_class() && !self.is_complete(theirs) => None,
            _ if item.is_class() => {
                stubs::filling_in(item).map(|rest| format!("grade_value *grade_made = {};\n{rest}", self.made(item)))
            }
            _ if item.is_read() => Some(self.returning(&item.result(), theirs.name, "0")),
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
        Some(found.into_iter().find(|other| other.has_body && other.name == first.name).unwrap_or(first))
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
        format!("grade_new_struct({number}, sizeof({}))", self.struct_type(&class.name))
    }

    /// The address of `place` and its layout, as arguments.
    fn described(&self, kind: &Type, place: &str) -> String {
        match unwrapped(kind) {
            Type::Str => format!("&{place}, GRADE_STRING({place})"),
            Type::Named(name) => {
                let number = stubs::class_number(self.interface, name);
                format!("&{place}, GRADE_INSTANCE({place}, {}, {number})", self.struct_type(name))
            }
            kind => format!("&{place}, GRADE_NUMBER({place}, {})", u8::from(*kind == Type::Bool)),
        }
    }

    /// A statement that puts `value` in `place`.
    fn put(&self, kind: &Type, place: &str, value: &str) -> String {
        let Type::List(item) = unwrapped(kind) else {
            return format!("grade_put({}, {value});\n", self.described(kind, place));
        };
        let (at, count) = (format!("grade_at{}", list_depth(kind)), format!("grade_count{}", list_depth(kind)));
        let room =
            format!("grade_make_room(&{place}, GRADE_IS_ARRAY({place}), sizeof {place}, sizeof {place}[0], {value})");
        let each = self.put(item, &format!("{place}[{at}]"), &format!("grade_item({value}, {at})"));
        format!("for (grade_size {at} = 0, {count} = {room}; {at} < {count}; {at}++) {each}")
    }

    /// A statement that has the list `value` follow what has been done to `place`.
    fn take_back(&self, item: &Type, place: &str, value: &str) -> String {
        let depth = list_depth(item);
        let (at, list) = (format!("grade_at{depth}"), format!("grade_list{depth}"));
        let (each, old) = (format!("{place}[{at}]"), format!("grade_item({value}, {at})"));
        let every = format!("for (grade_size {at} = 0; {at} < {value}->count; {at}++)");
        if let Type::List(inner) = unwrapped(item) {
            return format!("{every} {}", self.take_back(inner, &each, &old));
        }
        format!(
            "if ({value}->kind != GRADE_NONE && grade_is_shared({value})) {{\n\
             grade_value *{list} = grade_of_items(GRADE_LIST, {value}->count);\n\
             {every} {list}->items[{at}] = grade_get_back({}, {old});\n\
             grade_replace({value}, {list});\n}}\n",
            self.described(item, &each)
        )
    }

    /// Statements that return what is in `place`. A list has `length` items.
    fn getting(&self, get: &str, kind: &Type, place: &str, length: &str) -> String {
        let Type::List(item) = unwrapped(kind) else {
            return format!("return {get}({});", self.described(kind, place));
        };
        let none = if matches!(kind, Type::Optional(_)) {
            format!("if (!{place}) return grade_new(GRADE_NONE);\n")
        } else {
            String::new()
        };
        format!(
            "{none}grade_value *grade_list = grade_of_items(GRADE_LIST, {length});\n\
             for (grade_size grade_at = 0; grade_at < grade_list->count; grade_at++)\n\
             grade_list->items[grade_at] = grade_get({});\n\
             return grade_list;",
            self.described(item, &format!("{place}[grade_at]"))
        )
    }

    fn returning(&self, kind: &Type, expression: &str, length: &str) -> String {
        let hold = if list_depth(kind) > 0 { "grade_hold(grade_result);\n" } else { "" };
        format!(
            "__auto_type grade_result = {expression};\n{hold}{}",
            self.getting("grade_get_result", kind, "grade_result", length)
        )
    }

    fn access(&self, class: &Item, field: &Item, theirs: Found<'s>, is_setter: bool) -> Option<String> {
        let (kind, spelled) = (field.result(), self.struct_type(&class.name));
        let mut source = format!("{spelled} *grade_self = grade_to_object(grade_given[0]);\n");
        let place = format!("grade_self->{}", theirs.name);
        let length = if list_depth(&kind) > 0 {
            format!("grade_self->{}", self.length_of(class, theirs)?)
        } else {
            String::new()
        };
        if !is_setter {
            return Some(source + &self.getting("grade_get", &kind, &place, &length));
        }
        source.push_str(&self.put(&kind, &place, "grade_given[1]"));
        if !length.is_empty() {
            let _ = writeln!(source, "{length} = grade_given[1]->count;");
        }
        Some(source + "return grade_new(GRADE_NONE);")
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
        let mut declared = &theirs.parameters[..];
        let (mut before, mut after, mut names) = (String::new(), String::new(), Vec::new());
        if list_depth(&result) > 0 {
            let (length, others) = declared.split_last()?;
            let _ = writeln!(before, "GRADE_PLAIN(*({})0) grade_length_given = 0;", type_of(length));
            declared = others;
        }
        for (position, (given, parameter)) in
            arguments::arrange(&wanted, declared)?.into_iter().zip(declared).enumerate()
        {
            let (name, (Given::Value(at) | Given::Length(at) | Given::Width(at))) =
                (format!("grade_{position}"), given);
            let value = format!("grade_given[{}]", at + 1);
            let _ = writeln!(before, "GRADE_PLAIN(*(__typeof__({}) *)0) {name};", type_of(parameter));
            before.push_str(&match given {
                Given::Value(_) => self.put(&wanted[at].kind, &name, &value),
                Given::Length(_) => {
                    self.put(&Type::Int, &name, &format!("grade_of_integer(GRADE_INT, {value}->count)"))
                }
                Given::Width(_) if arguments::is_pointer(parameter) => {
                    self.put(&Type::List(Type::Int.into()), &name, &format!("grade_widths({value})"))
                }
                Given::Width(_) => self.put(&Type::Int, &name, &format!("grade_width({value})")),
            });
            if let (Given::Value(_), Type::List(inner)) = (given, unwrapped(&wanted[at].kind)) {
                after.push_str(&self.take_back(inner, &name, &value));
            }
            names.push(name);
        }
        if list_depth(&result) > 0 {
            names.push("&grade_length_given".to_owned());
        }
        if stubs::frees_its_argument(&item.name) && !wanted.is_empty() {
            before.push_str("grade_release(grade_given[1]);\n");
            after.clear();
        }
        let call = format!("{}({});\n{after}", theirs.name, names.join(", "));
        Some(match result {
            Type::None => format!("{before}{call}return grade_new(GRADE_NONE);"),
            _ => before + &self.returning(&result, &call, "grade_length_given"),
        })
    }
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
