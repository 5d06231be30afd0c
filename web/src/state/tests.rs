use ruscope::Rus;
use ruscope::forecast::ForecastOptions;

use super::history::Slot;
use super::*;
use crate::examples;

fn state() -> State {
    State::new(examples::welcome(), Time(0)).unwrap()
}

fn set_max(state: &mut State, key: &str, rus: u64) {
    state.apply(Action::Edit(key.into(), Box::new(move |it| it.resources[0].rus = Some(Rus(rus)))));
}

fn priced_max(state: &State) -> u64 {
    state.shown.priced.report.resources[0].rus.unwrap().0
}

fn open(state: &mut State, scenario: Scenario, origin: Origin) {
    state.apply(Action::Open(Document::of(scenario).into(), origin));
}

#[test]
fn a_wrong_value_is_left_out_and_later_edits_still_count() {
    let mut state = state();
    set_max(&mut state, "rus", 20_500);
    state.apply(Action::Edit("storage".into(), Box::new(|it| it.resources[0].storage_gb = 777.0)));
    assert_eq!((state.shown.is_stale(), priced_max(&state)), (true, 30_000));
    assert_eq!(state.shown.document.scenario.resources[0].storage_gb, 777.0);
    assert_eq!(state.shown.document.entered().resources[0].rus, Some(Rus(20_500)));
    set_max(&mut state, "rus", 45_000);
    assert_eq!((state.shown.is_stale(), priced_max(&state)), (false, 45_000));
}

#[test]
fn typing_in_one_field_is_one_undo_step_until_the_user_looks_elsewhere() {
    let mut state = state();
    for rus in [4, 40, 400, 4_000, 40_000] {
        set_max(&mut state, "rus", rus);
    }
    state.apply(Action::Choose(String::new(), Box::new(|it| it.view = View::Storage)));
    set_max(&mut state, "rus", 50_000);
    let mut after = |action| {
        state.apply(action);
        priced_max(&state)
    };
    let steps = [Action::Undo, Action::Undo, Action::Undo, Action::Redo, Action::Redo];
    assert_eq!(steps.map(&mut after), [40_000, 30_000, 30_000, 40_000, 50_000]);
}

#[test]
fn a_cancelled_drag_leaves_no_trace() {
    let mut state = state();
    set_max(&mut state, "rus", 40_000);
    state.apply(Action::Undo);
    set_max(&mut state, DRAG, 20_000);
    set_max(&mut state, DRAG, 10_000);
    state.apply(Action::Cancel);
    assert_eq!((priced_max(&state), state.can_undo(), state.shown.work.is_edited), (30_000, false, false));
    state.apply(Action::Redo);
    assert_eq!(priced_max(&state), 40_000);
}

#[test]
fn a_scenario_that_is_not_valid_changes_nothing() {
    let mut state = state();
    set_max(&mut state, "rus", 40_000);
    open(&mut state, Scenario { resources: Vec::new(), ..examples::welcome() }, Origin::File);
    assert_eq!(priced_max(&state), 40_000);
    assert!(state.notice.unwrap().text.contains("resources: found 0 item"));
}

#[test]
fn storage_that_answers_late_does_not_replace_an_edit() {
    let (mut untouched, mut edited) = (state(), state());
    set_max(&mut edited, "rus", 40_000);
    for state in [&mut untouched, &mut edited] {
        open(state, examples::smallest(), Origin::Restored(Slot { id: "a".into(), own: true }));
    }
    assert_eq!((priced_max(&untouched), untouched.can_undo(), priced_max(&edited)), (10_000, false, 40_000));
}

#[test]
fn an_edit_is_not_made_to_another_resource_than_it_was_meant_for() {
    let mut state = state();
    let mut edit = |key: &str, edit: fn(&mut Scenario)| state.apply(Action::Edit(key.into(), Box::new(edit)));
    edit("", |it| it.resources.push(examples::smallest().resources.remove(0)));
    edit("", |it| it.edit_region(1, Some("atlantis")));
    edit("", |it| drop(it.resources.remove(0)));
    edit("resources[0].storageGb", |it| it.resources[0].storage_gb = 7.0);
    let document = &state.shown.document;
    assert_eq!(document.scenario.resources[0].storage_gb, 200.0);
    assert_eq!(document.entered().resources[0].storage_gb, 7.0);
}

#[test]
fn nothing_is_worked_out_again_while_the_question_is_the_same() {
    let mut state = state();
    let forecast = |state: &State, months| {
        state.shown.priced.forecast(ForecastOptions { months, hold_settings: false }).unwrap()
    };
    let (shown, first) = (state.shown.clone(), forecast(&state, 12));
    state.apply(Action::Show(Some(Dialog::Share)));
    state.apply(Action::Saved(Err("Full.".into())));
    assert!(Rc::ptr_eq(&state.shown, &shown));
    state.apply(Action::Rename("Budget".into()));
    set_max(&mut state, "rus", 4_500);
    state.apply(Action::Undo);
    assert!(Rc::ptr_eq(&forecast(&state, 12), &first));
    assert_eq!(forecast(&state, 24).months.len(), 24);
}

#[test]
fn the_start_of_a_wrong_value_is_not_kept() {
    let mut state = state();
    for rus in [4, 40, 400, 4_000, 40_005] {
        set_max(&mut state, "rus", rus);
    }
    assert_eq!(priced_max(&state), 30_000);
    set_max(&mut state, "rus", 4_000);
    let problem = Some(crate::document::Problem { message: String::new(), nearest: Vec::new() });
    state.apply(Action::Type(Typed {
        key: "rus".into(),
        label: "Max".into(),
        text: "4000o".into(),
        problem,
    }));
    assert_eq!((state.shown.is_stale(), priced_max(&state)), (true, 30_000));
    // A value that the user has left the field at is meant.
    set_max(&mut state, "rus", 40_000);
    state.apply(Action::Settle);
    set_max(&mut state, "rus", 400_005);
    state.apply(Action::DiscardFaults);
    assert_eq!(priced_max(&state), 40_000);
}

#[test]
fn a_text_stays_with_its_container_when_another_is_removed() {
    for (removed, expected) in
        [(0, Some("resources[0].storageGb")), (1, None), (2, Some("resources[1].storageGb"))]
    {
        let mut state = state();
        for name in ["second", "third"] {
            let add = move |it: &mut Scenario| {
                it.resources
                    .push(ruscope::scenario::Resource { name: name.into(), ..it.resources[0].clone() })
            };
            state.apply(Action::Edit(String::new(), Box::new(add)));
        }
        let problem = Some(crate::document::Problem { message: String::new(), nearest: Vec::new() });
        let key = "resources[1].storageGb".into();
        state.apply(Action::Type(Typed { key, label: String::new(), text: "55x".into(), problem }));
        state.apply(Action::Edit(String::new(), Box::new(move |it| drop(it.resources.remove(removed)))));
        assert_eq!(state.shown.document.unread().next().map(|typed| typed.key.as_str()), expected);
    }
}
