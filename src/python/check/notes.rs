//! Reports types to the embedding program, for the intrinsics `note` and `note_keywords`.

use super::Checker;
use super::arguments::Arguments;
use super::body::{Body, Checked};
use super::cells::InstanceId;
use super::instances::{LazyKind, LinkKind, PendingNote};
use super::types::{FunctionRef, Type, Value};
use crate::python::interface::{Attribute, Keyword, Kind, Note};
use crate::python::syntax::tree::{ClassKind, Mark};

impl Body<'_, '_> {
    /// `keywords` is a `**keywords` value, and the argument that its lazy keywords get.
    pub fn note(&mut self, values: &[Value], keywords: Option<[&Value; 2]>) -> Checked<Value> {
        let mut note = PendingNote {
            blame: self.frame.at.blame,
            values: Vec::new(),
            keywords: Vec::new(),
        };
        for value in values {
            note.values
                .push((value.of.clone(), self.property_instances(value.payload())?));
        }
        if let Some([keywords, argument]) = keywords {
            for keyword in keywords.items() {
                let call =
                    self.bind_call(&keyword, Arguments::positional(vec![argument.payload()]))?;
                note.keywords
                    .push(self.link(&call.invocation, LinkKind::Lazy(LazyKind::Feature))?);
            }
        }
        self.summary.notes.push(note);
        Ok(Value::none())
    }

    fn property_instances(&mut self, object: Value) -> Checked<Vec<InstanceId>> {
        let Some(class) = self
            .class_of(&object.of)
            .filter(|class| class.module == self.checker.user())
        else {
            return Ok(Vec::new());
        };
        let mut instances = Vec::new();
        for (name, method) in Vec::from_iter(self.checker.methods_of(class)) {
            if self.checker.function(method).has(&Mark::Property) && object.of.is_object() {
                let method = self.bound_method(object.clone(), name)?;
                let call = self.bind_call(&method, Arguments::default())?;
                instances.push(self.link(&call.invocation, LinkKind::Property)?);
            }
        }
        Ok(instances)
    }
}

impl Checker<'_> {
    pub(super) fn finished_note(&self, note: &PendingNote) -> Note {
        let values = note
            .values
            .iter()
            .map(|(of, properties)| self.kind(of, Some(properties)));
        let keywords = note.keywords.iter().map(|&id| {
            let syntax = self.function(self.function_of(id));
            Keyword {
                name: syntax.name.to_string(),
                kind: self.kind_of_result(id),
                is_function: self.instances[id].summary.calls_its_value,
                place: self.place(syntax.span),
            }
        });
        Note {
            place: note.blame.map(|span| self.place(span)),
            values: values.collect(),
            keywords: keywords.collect(),
        }
    }

    fn function_of(&self, id: InstanceId) -> FunctionRef {
        self.instances[id].key.invocation.function
    }

    fn kind_of_result(&self, id: InstanceId) -> Kind {
        self.kind(self.cells.type_of(self.instances[id].result), None)
    }

    /// An object's attributes are listed only if the instances of its `properties` are given.
    fn kind(&self, of: &Type, properties: Option<&[InstanceId]>) -> Kind {
        let class = self.class_of(of).map(|class| self.class(class));
        match (of, class) {
            (Type::None, _) => Kind::None,
            (Type::Truth, _) => Kind::Truth,
            (Type::Whole, _) => Kind::Whole,
            (Type::Float, _) => Kind::Float,
            (&Type::Word(set), _) => {
                Kind::Word(self.cells.words.texts_of(set).map(String::from).collect())
            }
            (Type::Optional(inner), _) => Kind::Optional(Box::new(self.kind(inner, properties))),
            (Type::Member { .. }, Some(class)) if let Some(outline) = class.enum_outline() => {
                Kind::Enum(outline)
            }
            (&Type::Object(shape), Some(class)) if matches!(class.kind, ClassKind::Data(_)) => {
                let mut attributes = Vec::new();
                if let Some(properties) = properties {
                    for (field, &cell) in class.fields.iter().zip(self.cells.fields(shape)) {
                        attributes.push(Attribute {
                            name: field.name.to_string(),
                            kind: self.kind(self.cells.type_of(cell), None),
                            is_property: false,
                            meaning: field.comment.clone(),
                            place: self.place(field.span),
                        });
                    }
                    attributes.extend(properties.iter().filter_map(|&id| self.property(id)));
                }
                Kind::Object {
                    class: class.name.to_string(),
                    attributes,
                }
            }
            _ => Kind::Other(self.describe(of)),
        }
    }

    /// A property as an attribute, unless it draws, decides or changes something.
    fn property(&self, id: InstanceId) -> Option<Attribute> {
        let syntax = self.function(self.function_of(id));
        self.is_fit_for_a_feature(id).then(|| Attribute {
            name: syntax.name.to_string(),
            kind: self.kind_of_result(id),
            is_property: true,
            meaning: syntax.summary.clone(),
            place: self.place(syntax.span),
        })
    }
}
