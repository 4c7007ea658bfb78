//! The contract's methods.

use prost_reflect::MessageDescriptor;

use crate::wire::proto;

/// The contract's one service.
pub const SERVICE: &str = "leadshot.v1.AimService";

/// An RPC of [`SERVICE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the contract documents each")]
pub enum Method {
    Intercept,
    InterceptBatch,
    InterceptVolley,
    InterceptStream,
    TickWorld,
    SelectTarget,
    AssignTargets,
}

impl Method {
    /// Each with its name, in the order of their discriminants.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Intercept, "Intercept"),
        (Self::InterceptBatch, "InterceptBatch"),
        (Self::InterceptVolley, "InterceptVolley"),
        (Self::InterceptStream, "InterceptStream"),
        (Self::TickWorld, "TickWorld"),
        (Self::SelectTarget, "SelectTarget"),
        (Self::AssignTargets, "AssignTargets"),
    ];

    /// From a name such as `Intercept`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, known)| *known == name).map(|(method, _)| *method)
    }

    /// As the contract spells it.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Its request and its response.
    pub(crate) fn messages(self) -> (MessageDescriptor, MessageDescriptor) {
        let service = proto::contract().get_service_by_name(SERVICE).expect("the contract has the service");
        let method =
            service.methods().find(|method| method.name() == self.name()).expect("it has the method");
        (method.input(), method.output())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_of_the_contract_is_known_by_its_name() {
        let service = proto::contract().get_service_by_name(SERVICE).unwrap();
        assert_eq!(service.methods().count(), Method::ALL.len());
        for method in service.methods() {
            assert_eq!(Method::named(method.name()).map(Method::name), Some(method.name()));
        }
    }
}
