use super::*;

fn verdict(output: &str, answer: &str, tolerance: Option<f64>) -> &'static str {
    match compare(
        output.as_bytes(),
        answer.as_bytes(),
        tolerance.map(Tolerance::AbsoluteOrRelative),
    ) {
        Comparison::Same => "AC",
        Comparison::OtherWhitespace(_) => "PE",
        Comparison::OtherTokens(..) => "WA",
    }
}

fn wrong(output: &str, answer: &str, tolerance: Option<f64>) -> (Vec<Difference>, Option<Lead>) {
    match compare(
        output.as_bytes(),
        answer.as_bytes(),
        tolerance.map(Tolerance::AbsoluteOrRelative),
    ) {
        Comparison::OtherTokens(differences, lead) => (differences, lead),
        other => panic!("{other:?}"),
    }
}

#[test]
fn whitespace_is_judged_as_on_the_judge() {
    for (output, answer, expected) in [
        ("* \n**", "*\n**\n", "AC"),
        ("*\n**\n", "*   \n** \n", "AC"),
        ("*   \n", "*  \n", "AC"),
        ("1\n\n\n", "1\n", "AC"),
        ("1\n", "1\n  \n\n", "AC"),
        ("*  \n**\n", "*\n**\n", "PE"),
        ("*\n**  ", "*\n**\n", "PE"),
        ("*    \n", "*  \n", "PE"),
        ("1\n  \n", "1\n", "PE"),
        (" 1\n", "1\n", "PE"),
        ("1\n\n2\n", "1\n2\n", "PE"),
        ("1\r\n", "1\n", "PE"),
        ("1 2\n", "1\u{a0}2\n", "WA"),
        ("12\n", "1 2\n", "WA"),
        ("", "1\n", "WA"),
    ] {
        for tolerance in [None, Some(1e-6)] {
            let found = verdict(output, answer, tolerance);
            assert_eq!(found, expected, "{output:?} for {answer:?}");
        }
    }
}

#[test]
fn a_tolerance_reaches_every_number_and_nothing_else() {
    let long = "1".repeat(50);
    for (output, answer, tolerance, expected) in [
        ("1000000900", "1000000000", 1e-6, "WA"),
        ("#1000000900:", "#1000000000:", 1e-6, "WA"),
        (&format!("{long}1"), &format!("{long}2"), 1e-6, "WA"),
        ("1000000900", "1000000000.0", 1e-6, "AC"),
        ("1000000900", "1e9", 1e-6, "AC"),
        ("-0", "0", 1e-6, "AC"),
        ("0.562", "0.563", 1e-3, "AC"),
        ("0.5619", "0.563", 1e-3, "WA"),
        ("1.562%", "1.563%", 1e-3, "AC"),
        ("1.562", "1.563%", 1e-3, "WA"),
        ("1.5%", "1.563%", 1e-3, "WA"),
        ("($1.0001,-.5)", "($1.0,-0.5)", 1e-3, "AC"),
        ("9:5", "09:05", 1e-3, "WA"),
        ("101", "00101", 1e-3, "WA"),
        ("#1.0:", "#1:", 1e-3, "WA"),
        ("x+3", "x3", 1e-3, "WA"),
        ("192.168.0.1", "192.169.0.1", 1e-3, "WA"),
        ("1em", "1.0em", 1e-3, "AC"),
        ("Nan", "Nan", 1e-3, "AC"),
        ("NaN", "Nan", 1e-3, "WA"),
        ("NaN", "1.0", 1e-3, "WA"),
        ("inf", "1e308", 1e-3, "WA"),
        ("5.0", "1e999", 1e-3, "WA"),
    ] {
        let found = verdict(output, answer, Some(tolerance));
        assert_eq!(found, expected, "{output} for {answer}");
    }
}

#[test]
fn a_lead_fits_the_difference() {
    for (output, answer, lead) in [
        ("1.50 -0.00%", "1.50 0.00%", Some(Lead::NegativeZero)),
        ("-0", "0", Some(Lead::NegativeZero)),
        (
            "-0.00 1.0000001",
            "0.00 1.0000000",
            Some(Lead::NegativeZero),
        ),
        ("0.3333333", "0.33333333", Some(Lead::CloseNumbers)),
        ("1000000001", "1000000000", None),
        ("1 3\n2", "1 2\n3", Some(Lead::OtherOrder)),
        ("1 4", "2 3", None),
        ("12 34", "14 32", None),
    ] {
        assert_eq!(wrong(output, answer, None).1, lead, "{output} for {answer}");
    }
}

#[test]
fn a_long_line_is_shown_around_its_first_real_difference() {
    let output = format!("ok\n{}7 end", "0.50001 ".repeat(100));
    let answer = format!("ok\n{}8 end", "0.5 ".repeat(100));
    let (differences, _) = wrong(&output, &answer, Some(1e-3));
    let [difference] = &differences[..] else {
        panic!("{differences:?}")
    };
    assert_eq!(difference.line, 2);
    let expected = difference.expected.as_ref().unwrap();
    assert_eq!(expected.column, 381);
    assert_eq!(expected.text, "0.5 0.5 0.5 0.5 0.5 8 end");
    assert!(difference.printed.as_ref().unwrap().text.ends_with("7 end"));
}

/// Every pair of short texts, against the rules written out plainly.
#[test]
fn it_agrees_with_a_plain_model() {
    fn model(output: &str, answer: &str) -> &'static str {
        let line = |text: &str, n| text.split('\n').nth(n).unwrap_or("").to_owned();
        let accepts = |printed: String, expected: String| {
            printed.trim_end() == expected.trim_end() && printed.len() <= expected.len() + 1
        };
        if (0..6).all(|n| accepts(line(output, n), line(answer, n))) {
            "AC"
        } else if output.split_whitespace().eq(answer.split_whitespace()) {
            "PE"
        } else {
            "WA"
        }
    }
    let spell = |mut code: usize| {
        let mut text = String::new();
        while code > 0 {
            text.push(['a', ' ', '\n'][(code - 1) % 3]);
            code = (code - 1) / 3;
        }
        text
    };
    let texts: Vec<String> = (0..364).map(spell).collect();
    for output in &texts {
        for answer in &texts {
            let found = verdict(output, answer, None);
            assert_eq!(found, model(output, answer), "{output:?} for {answer:?}");
        }
    }
}
