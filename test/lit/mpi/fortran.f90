! REQUIRES: flang, openmpi
! Debian's flang 22 has no 128-bit reals, and rejects the interfaces of MPI_Sizeof that use them.
! RUN: %fresh && cp $(%openmpi-cc --showme:incdirs | cut -d' ' -f1)/mpif*.h . && echo > mpif-sizeof.h
! RUN: pm-fc -O2 -g -I. %s $(%openmpi-cc --showme:link) -lmpi_mpifh -o app
! RUN: %openmpi-run -n 2 ./app && %dump | FileCheck %s --implicit-check-not=">_Fortran"

! CHECK: run files=1 ranks=2/2 {"p": 2} notes=[]
! CHECK: main->MPI_Allreduce visits=2 bytes=48 comm_size=2
! CHECK: main->MPI_Alltoall visits=2 bytes=64
! CHECK: main->MPI_Bcast visits=2 bytes=10
! CHECK: main->MPI_Irecv visits=4 bytes=160 messages=4 partners=2 sizes=40..40
! CHECK: main->MPI_Sendrecv visits=2 bytes=32
! CHECK: main->MPI_Waitall visits=2 bytes=160 messages=4
! CHECK: main->MPI_Waitany visits=4 bytes=160 messages=4
! CHECK: main->kernels::scale visits=2 {{.*}}kernels::scale.L1={{[1-9]}}00 |

module kernels
contains
  subroutine scale(values, n)
    integer :: n, i
    double precision :: values(n)
    do i = 1, n
      values(i) = 2 * values(i)
    end do
  end subroutine
end module

program ring
  use kernels
  implicit none
  include 'mpif.h'
  integer :: rank, other, error, round, which, requests(2), status(MPI_STATUS_SIZE)
  double precision :: sent(50), received(50)
  character(5) :: word = 'hello'

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  other = 1 - rank
  sent = 1
  call scale(sent, 50)
  if (sum(sent) /= 100) stop 1
  do round = 1, 2
    call MPI_Irecv(received, 50, MPI_DOUBLE_PRECISION, other, 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(sent, 5, MPI_DOUBLE_PRECISION, other, 0, MPI_COMM_WORLD, requests(2), error)
    if (round == 1) then
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    else
      call MPI_Waitany(2, requests, which, status, error)
      call MPI_Waitany(2, requests, which, status, error)
    end if
  end do
  call MPI_Sendrecv(sent, 1, MPI_DOUBLE_PRECISION, other, 1, received, 50, MPI_DOUBLE_PRECISION, &
                    other, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, sent, 3, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, sent, 2, MPI_DOUBLE_PRECISION, &
                    MPI_COMM_WORLD, error)
  call MPI_Bcast(word, 5, MPI_CHARACTER, 0, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
