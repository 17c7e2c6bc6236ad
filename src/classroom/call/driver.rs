//! Sources that hold a student's code and some calls. A driver's argument says which call to make.

use super::lists::{Element, List, rewrite};
use crate::build::java::{Outline, tokens};
use crate::classroom::tree::Tree;
use crate::language::Language;
use std::path::{Path, PathBuf};

/// Where the calls go in each template.
const CASES: &str = "/* cases */";

#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    C,
    Cpp,
    Java,
}

impl Driver {
    pub fn of(language: &Language) -> Option<Self> {
        let has_extension =
            |wanted| language.extensions.iter().any(|extension| extension == wanted);
        let drivers = [("cpp", Self::Cpp), ("c", Self::C), ("java", Self::Java)];
        drivers
            .into_iter()
            .find(|(extension, _)| has_extension(*extension))
            .map(|(_, driver)| driver)
    }

    /// The ways to write `expression`, the likeliest first. Only the compiler knows which of them
    /// fits the student's parameters.
    pub fn spellings(self, expression: &str, source: &str) -> Vec<String> {
        let expression = expression.replace('\n', " ");
        let mut spellings = Vec::new();
        for form in 0..5 {
            let spelling = rewrite(&expression, &|list| self.write_list(list, form));
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        }
        let starts_with_method =
            expression.starts_with(char::is_lowercase) && !expression.starts_with("new ");
        if self == Self::Java && starts_with_method {
            let class = outer_class(source);
            let on_instance: Vec<_> =
                spellings.iter().map(|call| format!("new {class}().{call}")).collect();
            spellings.extend(on_instance);
        }
        spellings
    }

    fn write_list(self, list: &List, form: usize) -> String {
        let List { braced, depth, element } = list;
        let names = match (element, self) {
            (Element::Whole, Self::Java) => ["int", "double", "long"],
            (Element::Whole, _) => ["int", "double", "long long"],
            (Element::Real, _) => ["double", "float", "double"],
            (Element::Character, _) => ["char"; 3],
            (Element::Truth, Self::C) => ["_Bool", "int", "int"],
            (Element::Truth, Self::Cpp) => ["bool"; 3],
            (Element::Truth, Self::Java) => ["boolean"; 3],
            (Element::Text, Self::C) => ["char *", "const char *", "char *"],
            (Element::Text, Self::Cpp) => ["std::string"; 3],
            (Element::Text, Self::Java) => ["String"; 3],
        };
        let vector = |name: &str| {
            format!(
                "judge_keep({}{name}{}{braced})",
                "std::vector<".repeat(*depth),
                ">".repeat(*depth)
            )
        };
        match (self, form) {
            (Self::C, 3) if *element == Element::Whole => format!("(long[]){braced}"),
            (Self::C, 4) if *element == Element::Whole => format!("(float[]){braced}"),
            (Self::C, _) => format!("({}[]){braced}", names[form % 3]),
            (Self::Cpp, 0..3) => vector(names[form]),
            (Self::Cpp, 3) => format!("{}.data()", vector(names[0])),
            (Self::Cpp, _) => braced.clone(),
            (Self::Java, 0..3) => format!("new {}{}{braced}", names[form], "[]".repeat(*depth)),
            (Self::Java, _) if *depth > 1 => braced
                .replace('{', "new java.util.ArrayList<>(java.util.Arrays.asList(")
                .replace('}', "))"),
            (Self::Java, _) => {
                let items = &braced[1..braced.len() - 1];
                format!("new java.util.ArrayList<>(java.util.Arrays.asList({items}))")
            }
        }
    }

    /// Adds a driver for `calls` to `tree`, and returns the sources to build.
    pub fn add_to(self, tree: &mut Tree, source: &Path, calls: &[String]) -> Vec<PathBuf> {
        let cases = |statement: &dyn Fn(&str) -> String| -> String {
            let numbered = calls.iter().enumerate();
            numbered.map(|(index, call)| format!("case {index}: {}", statement(call))).collect()
        };
        let (extension, template) = match self {
            Self::C => ("c", include_str!("driver.c")),
            Self::Cpp => ("cpp", include_str!("driver.cpp")),
            Self::Java => {
                let text = String::from_utf8_lossy(tree.file(source).map_or(&[], |bytes| bytes));
                let driven = java_with_calls(&text, &cases(&|call| format!("return {call};")));
                tree.add_file(source, driven.as_bytes());
                return vec![source.to_owned()];
            }
        };
        let name = source.file_name().unwrap_or_default().display();
        let opening =
            format!("#define main judge_student_main\n#include \"{name}\"\n#undef main\n");
        let cases =
            cases(&|call| format!("\n#line 1 \"the call\"\nJUDGE_REPORT(({call}));\nbreak;\n"));
        let driver = source.with_file_name(format!("judge_call.{extension}"));
        let writer = source.with_file_name(format!("judge_writer.{extension}"));
        tree.add_file(&driver, (opening + &template.replace(CASES, &cases)).as_bytes());
        tree.add_file(&writer, include_bytes!("writer.c"));
        vec![driver, writer]
    }
}

fn outer_class(source: &str) -> String {
    Outline::of(source).file_name().trim_end_matches(".java").to_owned()
}

/// The calls go inside the student's class, where its private methods can be reached. No line moves,
/// so messages still have the student's line numbers.
fn java_with_calls(source: &str, cases: &str) -> String {
    let class = outer_class(source);
    let tokens = tokens(source);
    let offset_of = |token: &str| token.as_ptr().addr() - source.as_ptr().addr();
    let declaration = tokens.windows(2).position(|pair| pair == ["class", class.as_str()]);
    let body = declaration.and_then(|start| tokens[start..].iter().find(|token| **token == "{"));
    let method = format!(
        " static Object judgeCall(int judgeChoice) throws Throwable {{ switch (judgeChoice) {{ {cases} }} return null; }}"
    );
    let mut insertions = Vec::from_iter(body.map(|brace| (offset_of(brace) + 1, method)));
    // The driver's `main` must be the only one.
    let mains = tokens.windows(2).filter(|pair| *pair == ["main", "("]);
    insertions.extend(mains.map(|pair| (offset_of(pair[0]), "judge_".to_owned())));
    insertions.sort_by_key(|(offset, _)| std::cmp::Reverse(*offset));
    let mut driven = source.to_owned();
    for (offset, text) in insertions {
        driven.insert_str(offset, &text);
    }
    driven + "\n" + &include_str!("Driver.java").replace("STUDENT", &class)
}
