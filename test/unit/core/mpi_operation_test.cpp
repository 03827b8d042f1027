#include "core/mpi_operation.hpp"

#include <gtest/gtest.h>

namespace pm {
namespace {

MpiOperation parsed(std::string_view region) {
  return MpiOperation::parse(region).value_or(MpiOperation{});
}

TEST(MpiOperations, AreFoundInEverySpelling) {
  for (const char* region : {"MPI_Isend", "MPI_Isend()", "mpi_isend_", "PMPI_Isend"}) {
    EXPECT_EQ(parsed(region).name, "isend");
    EXPECT_EQ(parsed(region).family, "send");
    EXPECT_EQ(parsed(region).phase, MpiOperation::Phase::post);
  }
  EXPECT_FALSE(MpiOperation::parse("compile"));
}

TEST(MpiOperations, KnowWhatTheyDo) {
  EXPECT_TRUE(parsed("MPI_Allreduce_init_c").cost.value_or(CostRow{}).reduces);
  EXPECT_TRUE(parsed("MPI_Allreduce_init_c").makes_persistent_request);
  EXPECT_EQ(parsed("MPI_Sendrecv").direction, MpiOperation::Direction::both);
  EXPECT_EQ(parsed("MPI_Testany").phase, MpiOperation::Phase::completion);
  EXPECT_TRUE(parsed("MPI_Iprobe").polls);
  EXPECT_FALSE(parsed("MPI_Wait").polls);
  EXPECT_TRUE(parsed("MPI_Init").is_management);
  EXPECT_FALSE(parsed("MPI_Init").cost);
}

} // namespace
} // namespace pm
