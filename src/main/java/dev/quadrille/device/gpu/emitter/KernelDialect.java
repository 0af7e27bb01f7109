package dev.quadrille.device.gpu.emitter;

/** Macros that hide the differences between OpenCL C and CUDA C. Templates use only the names defined here. */
public enum KernelDialect {
    OPENCL("""
            #pragma OPENCL FP_CONTRACT OFF
            #ifdef cl_khr_fp64
            #pragma OPENCL EXTENSION cl_khr_fp64 : enable
            #endif
            #define FIXED_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))
            #define KERNEL __kernel FIXED_GROUP void
            #define SUBROUTINE static __attribute__((noinline))
            #define FUNCTION static inline __attribute__((always_inline))
            #define GLOBAL __global
            #define SHARED __local
            #define IN_SHARED __local
            #define RESTRICT restrict
            #define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
            #define GLOBAL_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
            #define THREAD ((int)get_local_id(0))
            #define GROUP_X ((Index)get_group_id(0))
            #define GROUP_Y ((Index)get_group_id(1))
            #define GROUPS_X ((Index)get_num_groups(0))
            #define GROUPS_Y ((Index)get_num_groups(1))
            #define F32_OF_BITS as_float
            #define F64_OF_BITS as_double
            #define BITS_OF_F32 as_uint
            #define BITS_OF_F64 as_ulong
            #define WIDEN_HALF(to, from) to = vload_half(0, (const __private half*)&from)
            #define NARROW_TO_HALF(to, from) vstore_half_rte(from, 0, (__private half*)&to)
            #define SIN_COS(angle, sine, cosine) sine = sincos(angle, &cosine)
            typedef long i64;
            typedef ulong u64;
            """),
    CUDA("""
            #define KERNEL extern "C" __global__ __launch_bounds__(GROUP) void
            #define SUBROUTINE static __device__ __noinline__
            #define FUNCTION static __device__ __forceinline__
            #define GLOBAL
            #define SHARED __shared__
            #define IN_SHARED
            #define RESTRICT __restrict__
            #define BARRIER __syncthreads()
            #define GLOBAL_BARRIER __syncthreads()
            #define THREAD ((int)threadIdx.x)
            #define GROUP_X ((Index)blockIdx.x)
            #define GROUP_Y ((Index)blockIdx.y)
            #define GROUPS_X ((Index)gridDim.x)
            #define GROUPS_Y ((Index)gridDim.y)
            #define F32_OF_BITS __uint_as_float
            #define F64_OF_BITS(bits) __longlong_as_double((i64)(bits))
            #define BITS_OF_F32 __float_as_uint
            #define BITS_OF_F64(value) ((u64)__double_as_longlong(value))
            #define WIDEN_HALF(to, from) asm("cvt.f32.f16 %0, %1;" : "=f"(to) : "h"(from))
            #define NARROW_TO_HALF(to, from) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(to) : "f"(from))
            #define SIN_COS(angle, sine, cosine) sincosf(angle, &sine, &cosine)
            typedef long long i64;
            typedef unsigned long long u64;
            """);

    private static final String COMMON = """
            #define UNROLL _Pragma("unroll")
            typedef signed char i8;
            typedef unsigned char u8;
            typedef short i16;
            typedef unsigned short u16;
            typedef int i32;
            typedef unsigned int u32;
            """;

    private final String macros;

    KernelDialect(String macros) {
        this.macros = macros;
    }

    /** Whether a pointer argument is the base of a slab, so that the kernel must add its buffer's offset. */
    boolean usesSlabPointers() {
        return this == OPENCL;
    }

    public String prelude() {
        return macros + COMMON;
    }
}
