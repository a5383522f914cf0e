//! Each pass has a failure here that no other pass can shrink.

use super::*;

/// Hands out choices as `common::Random` replays them.
struct Tape<'a> {
    given: &'a [Choice],
    made: Vec<Choice>,
}

impl Tape<'_> {
    fn draw(&mut self, place: u64) -> u64 {
        let used = self.made.iter().filter(|made| made.place == place).count();
        let mut own = self.given.iter().filter(|given| given.place == place);
        let value = own.nth(used).map_or(0, |given| given.value);
        self.made.push(Choice { place, value });
        value
    }

    fn digits(&mut self, place: u64, count: u64) -> String {
        (0..count).map(|_| self.draw(place).to_string()).collect()
    }
}

struct Model {
    generate: fn(&mut Tape) -> String,
    fails: fn(&str) -> bool,
    has_time: bool,
}

impl Subject for Model {
    fn replay(&mut self, given: &[Choice]) -> Option<Generated> {
        let mut tape = Tape {
            given,
            made: Vec::new(),
        };
        let input = (self.generate)(&mut tape);
        Some(Generated {
            input,
            choices: tape.made,
            was_set_free: false,
        })
    }

    fn fails(&mut self, input: &str) -> bool {
        (self.fails)(input)
    }

    fn may_go_on(&self) -> bool {
        self.has_time
    }
}

/// `values[place]` are that place's choices.
fn shrunk(generate: fn(&mut Tape) -> String, values: &[&[u64]], fails: fn(&str) -> bool) -> String {
    let mut choices = Vec::new();
    for (place, values) in (0..).zip(values) {
        choices.extend(values.iter().map(|&value| Choice { place, value }));
    }
    let mut model = Model {
        generate,
        fails,
        has_time: true,
    };
    let start = model.replay(&choices).unwrap();
    assert!(fails(&start.input), "{}", start.input);
    let best = shrink(&mut model, start);
    assert!(fails(&best.input));
    best.input
}

fn list(tape: &mut Tape) -> String {
    let length = tape.draw(0);
    tape.digits(1, length)
}

fn grid(tape: &mut Tape) -> String {
    let (height, width) = (tape.draw(0), tape.draw(1));
    (0..height).map(|_| tape.digits(2, width) + "/").collect()
}

#[test]
fn a_choice_is_lowered_to_the_edge_of_the_failure() {
    let number = |tape: &mut Tape| tape.draw(0).to_string();
    assert_eq!(
        shrunk(number, &[&[1 << 60]], |text| text.parse::<u64>().unwrap()
            > 776),
        "777"
    );
}

#[test]
fn choices_that_must_stay_equal_are_zeroed_together() {
    let four_equal = |text: &str| text.len() == 4 && text.bytes().all(|c| c == text.as_bytes()[0]);
    assert_eq!(shrunk(list, &[&[4], &[7, 7, 7, 7]], four_equal), "0000");
}

#[test]
fn any_item_can_be_removed() {
    let five_then_six = |text: &str| text.find('5').is_some_and(|at| text[at..].contains('6'));
    assert_eq!(
        shrunk(list, &[&[6], &[1, 5, 2, 3, 4, 6]], five_then_six),
        "56"
    );
}

#[test]
fn items_that_must_go_together_are_removed_as_a_block() {
    let ends_in_five = |text: &str| text.len() % 2 == 0 && text.ends_with('5');
    assert_eq!(
        shrunk(list, &[&[6], &[0, 0, 0, 0, 0, 5]], ends_in_five),
        "05"
    );
}

#[test]
fn an_item_takes_its_own_further_choices_along() {
    let words = |tape: &mut Tape| {
        let count = tape.draw(0);
        let word = |_| {
            let length = tape.draw(1) + 1;
            tape.digits(2, length) + "/"
        };
        (0..count).map(word).collect()
    };
    let values: [&[u64]; 3] = [&[2], &[0, 1], &[0, 5, 6]];
    assert_eq!(shrunk(words, &values, |text| text.contains("56")), "56/");
}

#[test]
fn any_row_and_any_column_can_be_removed() {
    let cells = [0, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 6];
    let five_above_six = |text: &str| {
        let rows: Vec<&str> = text.split('/').collect();
        rows.windows(2).any(|pair| {
            pair[0]
                .find('5')
                .is_some_and(|at| pair[1].find('6') == Some(at))
        })
    };
    assert_eq!(shrunk(grid, &[&[4], &[3], &cells], five_above_six), "5/6/");
}

#[test]
fn an_item_is_removed_from_parallel_lists_at_once() {
    let two_lists = |tape: &mut Tape| {
        let length = tape.draw(0);
        tape.digits(1, length) + "/" + &tape.digits(2, length) + "/"
    };
    let five_above_six = |text: &str| {
        text.find('5')
            .is_some_and(|at| text.find('6') == Some(at + text.len() / 2))
    };
    assert_eq!(
        shrunk(two_lists, &[&[3], &[0, 0, 5], &[0, 0, 6]], five_above_six),
        "5/6/"
    );
}

#[test]
fn a_choice_is_dropped_from_a_list_that_has_no_size() {
    let until_zero = |tape: &mut Tape| {
        let values = std::iter::repeat_with(|| tape.draw(0)).take_while(|&value| value > 0);
        values.map(|value| value.to_string()).collect()
    };
    assert_eq!(
        shrunk(until_zero, &[&[3, 4, 9]], |text| text.contains('9')),
        "9"
    );
}

#[test]
fn nothing_is_tried_once_time_is_up() {
    let mut model = Model {
        generate: list,
        fails: |_| panic!("it went on"),
        has_time: false,
    };
    let start = model.replay(&[Choice { place: 0, value: 3 }]).unwrap();
    assert_eq!(shrink(&mut model, start).input, "000");
}
