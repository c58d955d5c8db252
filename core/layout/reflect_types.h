// The JSON of types and of uniform parameters.
#pragma once

#include "layout/json_text.h"
#include "layout/slot_usage.h"

namespace slanglens::layout {

/// The members that say what a scalar, a vector, a matrix or a pointer is, and for other types their `kind`.
JsonObject describeShape(const ir::Type* type);
/// `binding` for one, and `bindings` for several.
void addBindings(JsonObject& owner, const std::vector<JsonObject>& bindings);
void addUserAttributes(JsonObject& owner, const ir::Annotations* annotations);
void addFormat(JsonObject& owner, const Parameter& parameter);

class TypeReflector {
public:
    TypeReflector(ir::Module& module, const Options& options)
        : module_(module), options_(options), assigner_(module, options) {}

    /// A parameter or a field, with its type.
    JsonObject variable(const Parameter& parameter);
    /// `isUsed` is only said of an entry point's bindings.
    static std::vector<JsonObject> bindings(const Parameter& parameter, std::optional<bool> isUsed = std::nullopt);
    static JsonObject binding(const Binding& binding);
    /// Of a buffer that is a pointer in the memory around it.
    static JsonObject pointerBinding();
    bool holdsResourcesInMemory() const { return assigner_.holdsResourcesInMemory(); }

private:
    /// The bindings inside a type count from its own start.
    Parameter fromZero(const ir::Type* type, const Parameter& like);
    JsonObject type(const Parameter& node);
    void addFields(JsonObject& json, const Parameter& node);
    void addGroup(JsonObject& json, const Parameter& node);
    void addResource(JsonObject& json, const Parameter& node);
    static void addSizes(JsonObject& json, const Parameter& node);
    static std::string_view slotName(Slot slot);

    ir::Module& module_;
    const Options& options_;
    SlotAssigner assigner_;
};

}  // namespace slanglens::layout
