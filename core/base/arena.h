#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace slanglens {

/// Memory for objects that die together. Destructors run when the arena dies, the youngest object first.
class Arena {
public:
    Arena() = default;
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    void* allocate(size_t size, size_t alignment);

    template <typename T, typename... Arguments>
    T* make(Arguments&&... arguments) {
        T* object = new (allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
        if constexpr (!std::is_trivially_destructible_v<T>) {
            cleanups_.push_back({object, [](void* dying) { static_cast<T*>(dying)->~T(); }});
        }
        return object;
    }

    /// Copies a vector, span or array of plain values.
    template <typename Items, typename T = std::remove_const_t<typename Items::value_type>>
    std::span<T> copy(const Items& items) {
        static_assert(std::is_trivially_destructible_v<T>);
        if (items.size() == 0) return {};
        T* first = static_cast<T*>(allocate(sizeof(T[1]) * items.size(), alignof(T)));
        std::uninitialized_copy(items.begin(), items.end(), first);
        return {first, items.size()};
    }

    std::string_view copyText(std::string_view text);

private:
    struct Cleanup {
        void* object;
        void (*destroy)(void*);
    };

    std::vector<void*> chunks_;
    std::vector<Cleanup> cleanups_;
    void* next_ = nullptr;
    size_t room_ = 0;
};

}  // namespace slanglens
