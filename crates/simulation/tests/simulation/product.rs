//! The importer and the engine, seen through their public calls and documented JSON names.

use ruscope::{Calculator, Scenario};
use ruscope_import::{Answers, Importer, Outcome};
use ruscope_simulation::{Account, Case, Change, File, Mode, NewSetting, Setting, export};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::runner::{Checked, fault};

/// An answer in which a missing key is a fault, never a null.
#[derive(Clone)]
pub struct Json(pub Value);

impl Json {
    pub fn of(answer: &impl Serialize) -> Json {
        Json(serde_json::to_value(answer).expect("an answer is JSON"))
    }

    pub fn get<T: DeserializeOwned>(&self, pointer: &str) -> Checked<T> {
        let value = self.0.pointer(pointer).ok_or_else(|| fault("a key is missing", pointer))?;
        T::deserialize(value)
            .map_err(|error| fault("a value has the wrong type", format!("{pointer}: {error}")))
    }
}

/// Every export here says enough, so a question is a fault.
pub fn import(files: &[File], base: Option<&Scenario>) -> Checked<Scenario> {
    let refused = |problem| fault("the import is refused", problem);
    let mut importer = Importer::default();
    for file in files {
        importer.read(&file.name, file.text.as_bytes()).map_err(refused)?;
    }
    match importer.resolve(&Answers::default(), base).map_err(refused)? {
        Outcome::Done(imported) => Ok(imported.scenario),
        questions => {
            Err(fault("the import asks a question", Json::of(&questions).get::<String>("/questions/0/text")?))
        }
    }
}

pub struct Product {
    pub calculator: Calculator,
    /// The name of each of the scenario's resources.
    names: Vec<String>,
}

impl Product {
    pub fn of(case: &Case) -> Checked<Product> {
        Product::new(import(&export(&case.account, &case.flaws), None)?)
    }

    pub fn new(scenario: Scenario) -> Checked<Product> {
        let names = scenario.resources.iter().map(|resource| resource.name.clone()).collect();
        let calculator =
            Calculator::new(scenario).map_err(|error| fault("the engine refuses the import", error))?;
        Ok(Product { calculator, names })
    }

    pub fn evaluate(&self) -> Json {
        Json::of(&self.calculator.evaluate())
    }

    /// The simulation has no failovers, so the advice need not allow for one.
    pub fn compare(&self) -> Checked<Json> {
        let comparison = self.calculator.compare(Json(json!({ "failover": false })).get("")?);
        Ok(Json::of(&comparison.map_err(|error| fault("compare fails", error))?))
    }

    pub fn size_reservation(&self) -> Checked<Json> {
        let sizing = self.calculator.size_reservation(Json(json!({ "years": 1 })).get("")?);
        Ok(Json::of(&sizing.map_err(|error| fault("sizeReservation fails", error))?))
    }

    pub fn changed(&self, change: &Json) -> Checked<Product> {
        let calculator = self.calculator.changed(&change.get("")?);
        let calculator = calculator.map_err(|error| fault("the engine refuses its own advice", error))?;
        Ok(Product { calculator, names: self.names.clone() })
    }

    /// An advised change, as the simulated account would receive it.
    pub fn read_change(&self, account: &Account, change: &Json) -> Checked<Change> {
        let settings = change.get::<Vec<Value>>("/settings")?.into_iter();
        Ok(Change {
            settings: settings.map(|it| self.read_setting(account, &Json(it))).collect::<Checked<_>>()?,
            dynamic_scaling: change.get("/dynamicScaling")?,
        })
    }

    fn read_setting(&self, account: &Account, new: &Json) -> Checked<NewSetting> {
        let name = &self.names[new.get::<usize>("/resource")?];
        let resource = account.resources.iter().position(|resource| resource.name == *name);
        let setting = match new.get::<String>("/mode")?.as_str() {
            "manual" => Setting { mode: Mode::Manual, rus: new.get("/rus")? },
            "autoscale" => Setting { mode: Mode::Autoscale, rus: new.get("/rus")? },
            "serverless" => Setting::SERVERLESS,
            other => return Err(fault("an unknown mode", other)),
        };
        Ok(NewSetting {
            resource: resource.ok_or_else(|| fault("advice for something with no throughput", name))?,
            setting,
            via_rus: if new.0.get("viaRus").is_some() { new.get("/viaRus")? } else { None },
        })
    }
}
