// A kernel of each kind, and each function that Map and ForEach take, for ci/rtc to compile. It puts every
// device header before this text.
#define KERNEL(...) template __global__ void run_kernel<__VA_ARGS__>(const __VA_ARGS__)

namespace rocprim_shim {

KERNEL(ImportOffsets);
KERNEL(FindFirst<IsOutOfOrder>);
KERNEL(FindFirst<IsOutOfRange>);

KERNEL(ForEach<Apply>);
KERNEL(Map<LoadWord, StoreCast>);
KERNEL(ForEach<CastIndex>);

using FloatSum = ArithmeticFold<float, false>;
KERNEL(ReduceTails<FloatSum>);
KERNEL(ChunkedScan<FloatSum>);
KERNEL(ChunkedReduce<ArgFold<uint32_t>>);
KERNEL(Map<LoadFoldInput<FloatSum>, StoreFoldOutput<FloatSum>>);
KERNEL(FindWinningVectors<uint32_t, uint16_t>);
KERNEL(FindWinningElement<uint32_t, uint16_t>);
KERNEL(ReduceRunsInTiles<ExtremumFold<uint64_t>>);
KERNEL(ReduceRunsAcrossTiles<ExtremumFold<uint64_t>>);
KERNEL(SinglePassScan<float, Add, double>);
KERNEL(MeasureEstimate);
KERNEL(PrivateHistogram);
KERNEL(CachedHistogram);
KERNEL(ForEach<CountDirectly>);

KERNEL(WriteBytes);
KERNEL(Map<LoadConstant<uint32_t>, StoreTo<uint32_t>>);
KERNEL(Gather<uint32_t>);
KERNEL(ForEach<Reverse<uint32_t>>);
KERNEL(ClaimSlots);
KERNEL(Map<LoadSlotHolder, MoveSlotHolder>);
KERNEL(TransposeTiles<uint32_t>);
KERNEL(TransposeDenseTiles<uint32_t, 32>);
KERNEL(ForEach<TransposeElement<uint32_t>>);

KERNEL(FillBitmap<CompareWithScalar<uint32_t>>);
KERNEL(FillBitmap<IsRunHead<uint8_t>>);
KERNEL(Compact);
KERNEL(WriteRunLengths);

KERNEL(BinSegments);
KERNEL(TileSort<uint32_t, WordValues>);
KERNEL(PartitionMerges<uint64_t>);
KERNEL(MergeTiles<uint64_t, OpaqueValues>);
KERNEL(RankSortRows);
KERNEL(RadixPass);
KERNEL(Map<LoadRecoded<uint32_t>, StoreTo<uint32_t>>);
KERNEL(CountKeys);
KERNEL(RecordZeroSigns);
KERNEL(WriteSortedKeys);
KERNEL(distribution::SampleCells<uint32_t>);
KERNEL(distribution::StartWhole<uint32_t>);
KERNEL(distribution::StartSegments<uint64_t>);
KERNEL(distribution::CountDigits<uint64_t, true>);
KERNEL(distribution::SumGroups);
KERNEL(distribution::PlanSplits<uint64_t, false>);
KERNEL(distribution::SplitTiles<uint64_t, true>);
KERNEL(distribution::SortLeaves<uint32_t>);
KERNEL(Map<LoadSample, StoreTo<uint64_t>>);
KERNEL(FindVaryingBits);
KERNEL(Map<LoadIndexInSegment, StoreWord>);
KERNEL(ForEach<SearchSorted>);
KERNEL(Map<LoadMergedNumber, MoveMerged>);
KERNEL(ForEach<MergeBySearch>);

KERNEL(ReduceLevel<uint32_t, uint16_t>);
KERNEL(Descend<uint32_t, 256>);
KERNEL(Map<LoadShortRow<uint32_t>, StoreWord>);
KERNEL(Map<LoadIndexInInput<uint32_t>, StoreWord>);
KERNEL(ForEach<TakeSorted>);
KERNEL(InsertionTop<uint32_t, 8>);
KERNEL(BlockSelect<uint32_t>);
KERNEL(CountDigits<uint64_t>);
KERNEL(CountKept<uint64_t>);
KERNEL(WriteKept<uint64_t>);

}  // namespace rocprim_shim
