#include <stdio.h>
#include <iostream>
#include <chrono>
#include <assert.h>
#include <cuda.h>
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include "matmul.h"
using namespace std;

#define TILE_WIDTH 32
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line)
{
    if (code != cudaSuccess) { cerr << cudaGetErrorString(code) << " " << file << ":" << line << endl; exit(code); }
}

void allocateDeviceMemory(void** M, int size)
{
    cudaError_t err = cudaMalloc(M, size);
    assert(err == cudaSuccess);
}

void deallocateDeviceMemory(void* M)
{
    cudaError_t err = cudaFree(M);
    assert(err == cudaSuccess);
}

void matmul_ref(const int* const matrixA, const int* const matrixB, int* const matrixC, const int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                matrixC[i * n + j] += matrixA[i * n + k] * matrixB[k * n + j];
}

/* launched as MatrixMulKernel<<<dimGrid, dimBlock>>>(...) */
__global__ void MatrixMulKernel(const int* M, const int* N, int* P, int Width)
{
    __shared__ int Ms[TILE_WIDTH][TILE_WIDTH];
    __shared__ int Ns[TILE_WIDTH][TILE_WIDTH];
    int tx = threadIdx.x, ty = threadIdx.y;
    int Row = blockIdx.y * TILE_WIDTH + ty, Col = blockIdx.x * TILE_WIDTH + tx;
    int value = 0;
    for (int m = 0; m < Width; m += TILE_WIDTH) {
        Ms[ty][tx] = (Row < Width && m + tx < Width) ? M[Row * Width + m + tx] : 0;
        Ns[ty][tx] = (Col < Width && m + ty < Width) ? N[(m + ty) * Width + Col] : 0;
        __syncthreads();
        int terms = min(TILE_WIDTH, Width - m);
        #pragma unroll
        for (int k = 0; k < terms; ++k) value += Ms[ty][k] * Ns[k][tx];
        __syncthreads();
    }
    if (Row < Width && Col < Width) P[Row * Width + Col] = value;
}

void matmul_optimized(const int* const matrixA, const int* const matrixB, int* matrixC,
                      const int* d_A, const int* d_B, int* d_C, const int n) {
    int size = n * n * sizeof(int);
    gpuErrchk(cudaMemcpy((void*)d_A, matrixA, size, cudaMemcpyHostToDevice));
    gpuErrchk(cudaMemcpy((void*)d_B, matrixB, size, cudaMemcpyHostToDevice));
    dim3 dimGrid(ceil(n / (float)TILE_WIDTH), ceil(n / (float)TILE_WIDTH), 1);
    dim3 dimBlock;
    dimBlock.x = dimBlock.y = TILE_WIDTH;
    cout << "kernel<<<" << dimGrid.x << ">>>(" << max(n, 1) << ")" << endl;
    MatrixMulKernel << <dimGrid, dimBlock >> > (d_A, d_B,
                                                d_C, n);
    gpuErrchk(cudaPeekAtLastError());
    gpuErrchk(cudaDeviceSynchronize());
    gpuErrchk(cudaMemcpy(matrixC, d_C, size, cudaMemcpyDeviceToHost));
}
