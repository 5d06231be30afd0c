//! The published API cases in `../data/cases.json`.

use ruscope::scenario::Api;
use ruscope::{Calculator, limits};
use serde_json::{Value, from_value, to_value};

use crate::support::differences;

#[test]
fn every_published_case_gets_its_answer() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/cases.json")).unwrap();
    let mut wrong = Vec::new();
    for case in &cases {
        let (first, options) = (case["args"][0].clone(), case["args"][1].clone());
        let calculator = || Calculator::new(from_value(first.clone()).unwrap()).unwrap();
        let actual = match case["call"].as_str().unwrap() {
            "evaluate" => to_value(calculator().evaluate()),
            "limits" => to_value(limits(&from_value(first).unwrap(), Api::Nosql).unwrap()),
            "sizeReservation" => {
                to_value(calculator().size_reservation(from_value(options).unwrap()).unwrap())
            }
            "advise" => to_value(calculator().advise(from_value(options).unwrap()).unwrap()),
            other => panic!("unknown call {other}"),
        };
        wrong.extend(differences(case["name"].as_str().unwrap(), &case["expect"], &actual.unwrap()));
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(cases.len(), 46);
}
