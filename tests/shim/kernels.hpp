// A kernel of each kind, and each function that Map and ForEach take, for ci/checks/rtc to compile. It puts
// every device header before this text. Of a tuned kernel, it has the instantiations that need the most LDS
// or registers.
#define KERNEL(...) template __global__ void run_kernel<__VA_ARGS__>(const __VA_ARGS__)

namespace rocprim_shim {

KERNEL(ImportOffsets);
KERNEL(FindFirst<IsOutOfOrder>);
KERNEL(CopyFromIndex);
KERNEL(FindFirst<IsOutOfRange>);

KERNEL(ChunkedScan<CountsFold>);
KERNEL(ChunkedScan<LengthsFold>);
KERNEL(ForEach<DescribeSegment>);

KERNEL(ForEach<Apply<uint8_t>>);
KERNEL(ForEach<Apply<BF16>>);
KERNEL(ForEach<Apply<double>>);
KERNEL(Map<LoadWordOrIndex, StoreCast<F16>>);
KERNEL(Map<LoadWordOrIndex, StoreCast<int64_t>>);

using FloatSum = ArithmeticFold<float, false>;
KERNEL(ReduceTails<FloatSum>);
KERNEL(SegmentedScan<FloatSum>);
KERNEL(SegmentedScan<ArithmeticFold<double, false>>);
KERNEL(ChunkedScan<FloatProductFold>);
KERNEL(ChunkedReduce<FoldRunsIntoBins<FloatProductFold>>);
KERNEL(ChunkedScan<ExtremumFold<uint64_t>>);
KERNEL(ChunkedReduce<ArgFold<uint32_t>>);
KERNEL(Map<LoadFoldInput<FloatSum>, StoreFoldOutput<FloatSum>>);
KERNEL(ReduceTiles<WholeSum<F16>>);
KERNEL(ReduceTiles<WholeExtremum<uint8_t>>);
KERNEL(ReduceTotals<WholeSum<double>>);
KERNEL(FindWinningVectors<uint32_t, uint16_t>);
KERNEL(FindWinningElement<uint32_t, uint16_t>);
KERNEL(ReduceRunsInTiles<FloatSum>);
KERNEL(ReduceRunsInTiles<ExtremumFold<uint64_t>>);
KERNEL(ReduceRunsAcrossTiles<ExtremumFold<uint64_t>>);
KERNEL(SinglePassScan<ArrayScanData<float>, FloatSum>);
KERNEL(SinglePassScan<ArrayScanData<BF16>, FloatSum>);
KERNEL(SinglePassScan<ArrayScanData<uint64_t>, ArithmeticFold<uint64_t, false>>);
KERNEL(ForEach<ReduceAlong<FloatSum>>);
KERNEL(ForEach<ReduceAlong<ArgFold<uint32_t>>>);
KERNEL(ForEach<ScanAlong<FloatSum>>);
KERNEL(ForEach<ScanAlong<FloatProductFold>>);
KERNEL(ForEach<MirrorSegment>);
KERNEL(FoldIntoBins<FloatSum>);
KERNEL(FoldBlockTotals<FloatSum>);
KERNEL(ForEach<WriteRunTotal<FloatSum>>);
KERNEL(FoldByAtomics<ExtremumFold<uint64_t>, CellOfEachBin<uint64_t>>);
KERNEL(FoldByAtomics<ArithmeticFold<uint32_t, false>, CellOfEachBin<uint32_t>>);
KERNEL(FoldByAtomics<FloatSum, CellsOfBands>);
KERNEL(ForEach<WriteAtomicTotal<ExtremumFold<uint32_t>, CellOfEachBin<uint32_t>>>);
KERNEL(ForEach<WriteAtomicTotal<FloatSum, CellsOfBands>>);
KERNEL(ForEach<FoldSortedRows<FloatSum>>);
KERNEL(ForEach<FoldSortedRows<FloatProductFold>>);
KERNEL(ForEach<StartOfEvenBin>);
KERNEL(MeasureEstimate);
KERNEL(PrivateHistogram<WordSamples>);
KERNEL(CachedHistogram<WordSamples>);
KERNEL(ForEach<CountDirectly>);

KERNEL(WriteBytes);
KERNEL(ForEach<CopyWord>);
KERNEL(ForEach<ListLongSegment>);
KERNEL(Map<LoadConstant<uint32_t>, StoreTo<uint32_t>>);
KERNEL(Gather<Vector<uint32_t>>);
KERNEL(GatherSlabs);
KERNEL(Map<LoadWord, StoreFirstPosition<AtomicU64>>);
KERNEL(ForEach<Repeat>);
KERNEL(ForEach<Reverse<uint32_t>>);
KERNEL(ClaimSlots);
KERNEL(Map<LoadSlotHolder, MoveSlotHolder>);
KERNEL(TransposeTiles<uint32_t>);
KERNEL(TransposeDenseTiles<Word<tuning::transpose_large_element>, tuning::transpose_large_side>);
KERNEL(ForEach<TransposeLine<uint32_t>>);

KERNEL(FillBitmap<CompareWithScalar<uint32_t>>);
KERNEL(FillBitmap<IsRunHead<uint8_t>>);
KERNEL(Compact);
KERNEL(SinglePassCompact<FlaggedWords<uint32_t>, tuning::compact_rounds>);
KERNEL(CompactFlaggedWords<uint64_t>);
KERNEL(WriteRunLengths);
KERNEL(SplitRunsAtSegments);
KERNEL(ForEach<CountRunsInSegment>);
KERNEL(ForEach<LocateKey>);

KERNEL(BinSegments<BinSizes>);
KERNEL(BinSegments<const BinSizes*>);
KERNEL(ForEach<PlaceBlock>);
KERNEL(ForEach<WriteLongOffsets>);
KERNEL(Map<LoadPrefix, StoreWord>);
KERNEL(ForEach<WriteSegmentAndRank>);
KERNEL(TileSort<uint32_t, WordValues>);
KERNEL(TileSort<uint64_t, OpaqueValues>);
KERNEL(PartitionMerges<uint64_t>);
KERNEL(MergeTiles<uint64_t, OpaqueValues>);
KERNEL(RankSortRows);
KERNEL(RadixPass);
KERNEL(Map<LoadRecoded<uint32_t>, StoreTo<uint32_t>>);
KERNEL(CountKeys);
KERNEL(RecordZeroSigns);
KERNEL(WriteSortedKeys);
KERNEL(CountBytes);
KERNEL(SumByteCounts);
KERNEL(ScatterByByte);
KERNEL(sample_sort::SortAlone<uint32_t>);
KERNEL(sample_sort::SortAlone<uint64_t>);
KERNEL(sample_sort::RankSample<uint64_t>);
KERNEL(sample_sort::SplitTiles<uint32_t>);
KERNEL(sample_sort::SortLeaves<uint32_t>);
KERNEL(sample_sort::SortLeaves<uint64_t>);
KERNEL(distribution::SampleCells<uint32_t>);
KERNEL(distribution::ListSegments<uint64_t>);
KERNEL(distribution::ListFirstTiles<uint64_t>);
KERNEL(distribution::TallyGroups<uint64_t>);
KERNEL(distribution::PlanParts<uint64_t>);
KERNEL(distribution::SplitTiles<uint32_t, false>);
KERNEL(distribution::SplitTiles<uint64_t, true>);
KERNEL(distribution::SortLeaves<uint32_t>);
KERNEL(distribution::SortLeaves<uint64_t>);

KERNEL(Map<LoadIndexInSegment, StoreWord>);
KERNEL(Map<LoadOrderInSegment, StoreWord>);
KERNEL(Map<LoadWithNansLast, StoreWord>);
KERNEL(MoveNans);
KERNEL(ForEach<RestoreTopNan>);
KERNEL(CheckedSearch);
KERNEL(SplitArrays<uint32_t>);
KERNEL(MergeArrays<uint32_t>);
KERNEL(MergeArrays<uint64_t>);

KERNEL(ReduceLevel<uint32_t, uint16_t>);
KERNEL(Descend<uint32_t, block_threads>);
KERNEL(Descend<uint64_t, block_threads>);
KERNEL(Descend<uint32_t, tuning::large_block_threads>);
KERNEL(Descend<uint64_t, tuning::large_block_threads>);
KERNEL(Map<LoadShortRow<uint32_t>, StoreWord>);
KERNEL(Map<LoadIndexInInput<uint32_t>, StoreWord>);
KERNEL(ForEach<TakeSorted>);
KERNEL(ForEach<ReplaceOddSegment>);
KERNEL(ForEach<CopyShortSegment>);
KERNEL(ForEach<WriteShortResult>);
KERNEL(InsertionTop<uint32_t, 8>);
KERNEL(InsertionTop<uint64_t, 16>);
KERNEL(SelectInSegments<uint32_t>);
KERNEL(SelectInSegments<uint64_t>);
KERNEL(ListSlices<uint32_t>);
KERNEL(JoinSlices<uint32_t>);
KERNEL(JoinSlices<uint64_t>);
KERNEL(CountDigits<uint64_t>);
KERNEL(CountKept<uint64_t>);
KERNEL(WriteKept<uint64_t>);

KERNEL(sampling::FindMaxima<BF16>);
KERNEL(sampling::TallySlices<F16>);
KERNEL(sampling::PickTokens<float>);
KERNEL(sampling::PickTokens<BF16>);
KERNEL(sampling::PickByWarps<float>);
KERNEL(ForEach<sampling::PickByLane<F16>>);
KERNEL(ForEach<sampling::WriteProbability<F16>>);

// As the crate would make it for elements of 8 bytes. `ci/checks/closures` compiles the real ones.
struct SampleClosure {
    static constexpr ClosureShape shape = {12, 8, 4, 1};
    using Item = Packed<12, 4>;
    const uint64_t* input;
    uint64_t* output;

    __device__ void prefetch(size_t index) const { vendor::prefetch(input + index); }
    __device__ Item load(size_t index) const {
        Item item = {};
        item.set<0>(uint32_t(index));
        item.set<4>(input[index]);
        return item;
    }
    __device__ void store(size_t index, const Item& item, size_t) const {
        output[index] = item.get<uint64_t, 4>();
    }
    template <unsigned Len>
    __device__ void load_vector(size_t first, Item (&items)[Len]) const {
        for (unsigned i = 0; i < Len; ++i) items[i] = load(first + i);
    }
    template <unsigned Len>
    __device__ void store_vector(size_t first, const Item (&items)[Len]) const {
        for (unsigned i = 0; i < Len; ++i) store(first + i, items[i], 0);
    }
    __device__ bool test(const Item& left, const Item& right) const {
        return left.get<uint64_t, 4>() < right.get<uint64_t, 4>();
    }
};

KERNEL(CollectItems<SampleClosure>);
KERNEL(SelectItems<SampleClosure>);
KERNEL(SortItemTiles<SampleClosure>);
KERNEL(SplitItemRuns<SampleClosure>);
KERNEL(MergeItemTiles<SampleClosure>);

// Subtracts from each element the sum of its segment.
struct SampleTotals : SampleClosure {
    static constexpr unsigned stage_count = 1;
    static constexpr bool is_reduction = false;
    using Stage = StageNumber<0>;

    __device__ static StageFacts<true, false> facts(Stage);
    __device__ uint64_t value(Stage, const Item& item, size_t) const { return item.get<uint64_t, 4>(); }
    __device__ uint64_t start(Stage) const { return 0; }
    __device__ uint64_t identity(Stage) const { return 0; }
    __device__ uint64_t combine(Stage, uint64_t left, uint64_t right) const { return left + right; }
    __device__ Item step(Stage, Item item, uint64_t total, size_t) const {
        item.set<4>(item.get<uint64_t, 4>() - total);
        return item;
    }
};

KERNEL(HeldTotals<SampleTotals, tuning::closure_totals_items>);
KERNEL(StreamedTotals<SampleTotals>);

}  // namespace rocprim_shim
