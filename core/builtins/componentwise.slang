// The functions that work on scalars, vectors and matrices alike. Each is written once, in terms of:
//   OF(U)          the shape, with components of type U
//   X              the shape, with components of type T
//   OVER(bound)    the generic parameters: T, then the shape's sizes
//   UNBOUNDED      the same, with any T
//   SIZES          the shape's sizes alone, in angle brackets
//   EACH and AT(x) a loop over the components, and the current one of x
// RANK is 0, 1 or 2.
#include "immediates.slangh"
#include "bounds.slangh"

#define X OF(T)

#define RANK 0
#define OF(U) U
#define OVER(bound) T : bound
#define UNBOUNDED T
#define SIZES
#define EACH
#define AT(x) x
#include "componentwise.slangh"

#define RANK 1
#define OF(U) vector<U, N>
#define OVER(bound) T : bound, let N : int
#define UNBOUNDED T, let N : int
#define SIZES <let N : int>
#define EACH [ForceUnroll] for (int i = 0; i < N; i++)
#define AT(x) x[i]
#include "componentwise.slangh"

#define RANK 2
#define OF(U) matrix<U, N, M>
#define OVER(bound) T : bound, let N : int, let M : int
#define UNBOUNDED T, let N : int, let M : int
#define SIZES <let N : int, let M : int>
#define EACH [ForceUnroll] for (int i = 0; i < N; i++) [ForceUnroll] for (int j = 0; j < M; j++)
#define AT(x) x[i][j]
#include "componentwise.slangh"
